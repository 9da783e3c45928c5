#include "ui/loop.h"

#include "ui/screen.h"

enum {
    PULSE_FRAME_MS = 2 * FRAME_MS,
    SHIMMER_FRAME_MS = 6 * FRAME_MS,      // its two colours are close, so few frames look smooth
    LONGEST_GAP_MS = 24 * 60 * 60 * 1000, // keeps sums of milliseconds within an int
};

void loop_init(loop_t *loop, app_t *app, const backend_t *backend) {
    *loop = (loop_t){
        .app = app, .backend = backend, .now_ms = backend->now_ms(backend->ctx), .stale = true};
    app_resize(app, backend->size(backend->ctx));
}

void loop_free(loop_t *loop) {
    grid_free(&loop->grid);
}

static int ms_between(uint64_t earlier, uint64_t later) {
    return later - earlier < LONGEST_GAP_MS ? (int)(later - earlier) : LONGEST_GAP_MS;
}

static int time_to_next_frame(const loop_t *loop) {
    if (loop->stale) {
        return 0;
    }
    int length = FRAME_MS;
    if (app_settled(loop->app)) {
        if (loop->motion == MOTION_NONE) {
            return WAIT_FOREVER;
        }
        length = loop->motion == MOTION_PULSE ? PULSE_FRAME_MS : SHIMMER_FRAME_MS;
    }
    // Drawing took part of the frame already.
    uint64_t now = loop->backend->now_ms(loop->backend->ctx);
    return int_max(0, length - ms_between(loop->frame_ms, now));
}

static void draw_frame(loop_t *loop) {
    const backend_t *backend = loop->backend;
    loop->frame_ms = loop->now_ms;
    loop->stale = false;
    if (backend->present) {
        loop->motion = screen_draw(loop->app, &loop->grid);
        backend->present(backend->ctx, &loop->grid);
    }
}

void loop_turn(loop_t *loop) {
    const backend_t *backend = loop->backend;
    input_t input = backend->wait(backend->ctx, time_to_next_frame(loop));

    // Time first: what a key starts must not be charged for the wait before it.
    uint64_t now = backend->now_ms(backend->ctx);
    if (now > loop->now_ms || input.kind == INPUT_NONE) {
        app_advance(loop->app, ms_between(loop->now_ms, now));
        loop->now_ms = now;
    }

    loop->stale = true;
    switch (input.kind) {
    case INPUT_NONE:
        draw_frame(loop);
        break;
    case INPUT_KEY:
        app_key(loop->app, input.key);
        break;
    case INPUT_RESIZE:
        app_resize(loop->app, backend->size(backend->ctx));
        break;
    case INPUT_QUIT:
        app_quit(loop->app);
        break;
    }
}

void loop_run(app_t *app, const backend_t *backend) {
    loop_t loop;
    loop_init(&loop, app, backend);
    while (!app->quit) {
        loop_turn(&loop);
    }
    if (loop.stale) {
        draw_frame(&loop);
    }
    loop_free(&loop);
}
