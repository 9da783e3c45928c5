#include "frontends/remote/lane.h"

#include "ui/screen.h"

enum {
    SETTLING_FRAME_MS = 500
};

static grid_size_t size(void *ctx) {
    const lane_t *lane = ctx;
    return lane->size;
}

// Never sleeps: the client, not the loop, says how long a frame is.
static input_t take_input(void *ctx, int timeout_ms) {
    (void)timeout_ms;
    lane_t *lane = ctx;
    lane->drawn = false;
    return lane->input;
}

static uint64_t now_ms(void *ctx) {
    const lane_t *lane = ctx;
    return lane->clock_ms;
}

static void present(void *ctx, const grid_t *grid) {
    (void)grid;
    lane_t *lane = ctx;
    lane->drawn = true;
}

void lane_init(lane_t *lane, app_t *app, bool draw) {
    *lane = (lane_t){
        .app = app,
        .backend = {.ctx = lane, .size = size, .wait = take_input, .now_ms = now_ms},
        .size = {GRID_WIDTH, GRID_HEIGHT},
    };
    lane_set_drawing(lane, draw);
    loop_init(&lane->loop, app, &lane->backend);
}

void lane_free(lane_t *lane) {
    loop_free(&lane->loop);
}

void lane_set_drawing(lane_t *lane, bool draw) {
    lane->backend.present = draw ? present : NULL;
}

static void turn(lane_t *lane, input_t input) {
    lane->input = input;
    loop_turn(&lane->loop);
}

void lane_resize(lane_t *lane, grid_size_t size) {
    lane->size = size;
    turn(lane, (input_t){.kind = INPUT_RESIZE});
}

void lane_press(lane_t *lane, keypress_t key) {
    turn(lane, (input_t){INPUT_KEY, key});
}

void lane_run_frames(lane_t *lane, int count, int ms) {
    for (int frame = 0; frame < count; frame++) {
        lane->clock_ms += (uint64_t)ms;
        turn(lane, (input_t){.kind = INPUT_NONE});
    }
}

void lane_settle(lane_t *lane) {
    lane_run_frames(lane, 1, FRAME_MS);
    while (!app_settled(lane->app)) {
        // Each ring of a blast gets its frame. A pan or a fade only does more of the same.
        bool blasting = animation_blast_reach(&lane->app->animation) > 0;
        lane_run_frames(lane, 1, blasting ? BLAST_RING_MS : SETTLING_FRAME_MS);
    }
}

const grid_t *lane_screen(lane_t *lane) {
    if (!lane->drawn) {
        screen_draw(lane->app, &lane->loop.grid);
    }
    return &lane->loop.grid;
}
