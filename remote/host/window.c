#include "window.h"

#include "../shim/channel.h"
#include "../shim/sdl/stage.h"
#include "film.h"
#include "inspect.h"
#include "row.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define FRAME_TIME (SECOND / 60)

enum {
    HASH_LANES = 8
};

typedef struct {
    game_t *game;
    const options_t *options;
    stage_t *stage;
    uint64_t ticks;
    char hash[sizeof "0123456789abcdef"]; // of the last frame
} window_t;

static stage_t *share_stage(int channel) {
    int memory = must(memfd_create("stage", MFD_CLOEXEC), "make shared memory");
    must(ftruncate(memory, sizeof(stage_t)), "make shared memory");
    stage_t *stage = mmap(NULL, sizeof *stage, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    must(stage == MAP_FAILED ? -1 : 0, "map shared memory");

    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof memory)] = {0};
    struct cmsghdr *header = (struct cmsghdr *)control;
    *header = (struct cmsghdr){CMSG_LEN(sizeof memory), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &memory, sizeof memory);
    sendmsg(channel, &(struct msghdr){.msg_control = control, .msg_controllen = sizeof control},
            MSG_NOSIGNAL);
    close(memory);
    return stage;
}

// ---- Observing ---------------------------------------------------------------------------------

static int clamp(int value, int most) {
    return value < 0 ? 0 : value > most ? most : value;
}

static void draw(void *context, dt_screen_t *screen) {
    const stage_t *stage = ((window_t *)context)->stage;
    *screen = (dt_screen_t){.width = clamp(stage->width, STAGE_SIDE),
                            .height = clamp(stage->height, STAGE_SIDE),
                            .pixels = stage->pixels};
}

static void black_out(window_t *window) {
    dt_screen_t frame;
    draw(window, &frame);
    for (int i = 0; i < window->options->mask_count; i++) {
        rectangle_t mask = window->options->masks[i];
        int width = clamp(mask.width, frame.width - clamp(mask.x, frame.width));
        for (int y = mask.y; y < clamp(mask.y + mask.height, frame.height); y++)
            memset(&window->stage->pixels[y * frame.width + mask.x], 0, width * sizeof(uint32_t));
    }
}

// In lanes, so that the processor need not wait for each product.
static uint64_t hash_of(const dt_screen_t *frame) {
    uint64_t lanes[HASH_LANES] = {0};
    const uint32_t *pixel = frame->pixels;
    const uint32_t *end = pixel + frame->width * frame->height;
    for (; end - pixel >= 2 * HASH_LANES; pixel += 2 * HASH_LANES) {
#pragma GCC unroll 8
        for (int i = 0; i < HASH_LANES; i++) {
            uint64_t pair = 0;
            memcpy(&pair, pixel + 2 * i, sizeof pair);
            lanes[i] = mix(lanes[i], pair & UINT64_C(0x00FFFFFF00FFFFFF));
        }
    }
    uint64_t hash = (uint64_t)frame->width;
    for (; pixel < end; pixel++)
        hash = mix(hash, *pixel & 0xFFFFFF);
    for (int i = 0; i < HASH_LANES; i++)
        hash = mix(hash, lanes[i]);
    return hash;
}

static void list_fields(void *context, dt_fields_t *fields) {
    window_t *window = context;
    dt_step(fields, (int64_t)window->ticks);
    if (!list_state(window->game, fields))
        dt_text(fields, "screen", window->hash);
}

static void note_frame(window_t *window) {
    dt_screen_t frame;
    black_out(window);
    draw(window, &frame);
    uint64_t hash = hash_of(&frame);
    snprintf(window->hash, sizeof window->hash, "%016" PRIx64, hash);
    film_take(window->game, OCCASION_WAIT, list_fields, window, hash);
}

// ---- Playing -----------------------------------------------------------------------------------

static void run_tick(window_t *window, const dt_tick_t *tick) {
    stage_t *stage = window->stage;
    stage->change_count = clamp(tick->change_count, STAGE_CHANGES);
    for (int i = 0; i < stage->change_count; i++) {
        stage->changes[i] = tick->changes[i];
        if (tick->changes[i].value)
            game_note_key(window->game, tick->changes[i].control, false);
    }
    game_run(window->game, tick->ms ? tick->ms * MILLISECOND : FRAME_TIME);
    window->ticks++;
    note_frame(window);
}

static bool resize(void *context, const dt_window_t *wanted, dt_error_t *error) {
    (void)error;
    stage_t *stage = ((window_t *)context)->stage;
    stage->wanted_width = wanted->width;
    stage->wanted_height = wanted->height;
    return true;
}

static void serve(window_t *window, const volatile sig_atomic_t *stop) {
    dt_error_t error;
    dt_server_t *server =
        dt_server_new(&(dt_server_desc_t){.name = basename(window->options->command[0]),
                                          .stop = stop,
                                          .game = window,
                                          .draw = draw,
                                          .window = window->stage->resizable ? resize : NULL,
                                          .fields = list_fields,
                                          .timing = true,
                                          .players = 1,
                                          .pixels = true},
                      &error);
    if (!server)
        give_up("%s", error.message);
    dt_tick_t tick;
    for (dt_event_t event;
         !game_is_over(window->game) && (event = dt_wait_tick(server, NULL, &tick)) != DT_STOP;)
        if (event == DT_TICK)
            run_tick(window, &tick);
    dt_server_destroy(server);
}

void host_window(game_t *game, const options_t *options, const volatile sig_atomic_t *stop) {
    window_t window = {.game = game, .options = options, .stage = share_stage(game_channel(game))};
    film_open(options);
    game_begin(game);
    open_state(game, options);
    note_frame(&window);
    if (!options->unattended)
        serve(&window, stop);
    while (options->unattended && window.ticks < options->ticks && !game_is_over(game) && !*stop)
        run_tick(&window, &(dt_tick_t){.ms = options->frame_ms});
}
