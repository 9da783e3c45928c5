// Which cell of the world lies in the middle of the map window.
#ifndef COMEDOWN_UI_CAMERA_H
#define COMEDOWN_UI_CAMERA_H

#include "sim/sim.h"
#include "ui/backend.h"

enum {
    CAMERA_RECENTRE_MS = 602,
    CAMERA_SHOW_MS = 2000,
};

typedef struct {
    point_t from, to;
    int elapsed_ms, duration_ms; // equal while at rest
    bool showing;                // looking away from the player; it recentres afterwards
} camera_t;

camera_t camera_at(point_t centre);

point_t camera_centre(const camera_t *camera);

bool camera_moving(const camera_t *camera);

// Call after the player has acted: starts to recentre if sight nears the edge of the window, and
// jumps as far as it must to keep the player inside it.
void camera_follow(camera_t *camera, const sim_t *sim, grid_size_t window);

// Pans to a cell, then back to the player.
void camera_show(camera_t *camera, point_t cell);

void camera_advance(camera_t *camera, int ms, point_t player);

#endif
