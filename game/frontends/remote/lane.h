// One game behind the socket: an app, the frame loop, and a backend with a virtual clock.
#ifndef COMEDOWN_FRONTENDS_REMOTE_LANE_H
#define COMEDOWN_FRONTENDS_REMOTE_LANE_H

#include "ui/loop.h"

typedef struct {
    app_t *app;
    backend_t backend;
    loop_t loop;
    uint64_t clock_ms;
    grid_size_t size;
    input_t input; // what the next turn of the loop gets
    bool drawn;    // the loop's grid shows the app as it is now
} lane_t;

// The lane must not move afterwards.
void lane_init(lane_t *lane, app_t *app, bool draw);
void lane_free(lane_t *lane);

// Whether every frame is drawn whole.
void lane_set_drawing(lane_t *lane, bool draw);

void lane_resize(lane_t *lane, grid_size_t size);

// Delivers a key. No time passes, and no frame is drawn.
void lane_press(lane_t *lane, keypress_t key);

void lane_run_frames(lane_t *lane, int count, int ms);

// Runs at least one frame, and on until one-shot animations are over.
void lane_settle(lane_t *lane);

// The screen as it is now, drawn if no frame has.
const grid_t *lane_screen(lane_t *lane);

#endif
