// The frame loop. There is one, for every backend: all that differs is whose clock it reads.
#ifndef COMEDOWN_UI_LOOP_H
#define COMEDOWN_UI_LOOP_H

#include "ui/app.h"

enum {
    FRAME_MS = 16
};

typedef struct {
    app_t *app;
    const backend_t *backend; // while its `present` is NULL, frames pass undrawn
    grid_t grid;
    uint64_t now_ms;   // when the app last advanced
    uint64_t frame_ms; // when the last frame began
    bool stale;        // something has happened since
    motion_t motion;   // in that frame
} loop_t;

// The app and the backend must outlive the loop.
void loop_init(loop_t *loop, app_t *app, const backend_t *backend);
void loop_free(loop_t *loop);

// Goes round once: takes one input, or, if none comes before the next frame is due, draws that.
void loop_turn(loop_t *loop);

// Goes round until the app quits.
void loop_run(app_t *app, const backend_t *backend);

#endif
