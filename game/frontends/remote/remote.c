#include "frontends/remote/remote.h"

#include <doubletake.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "frontends/remote/lane.h"
#include "frontends/remote/marks.h"
#include "frontends/signals.h"
#include "sim/memory.h"
#include "store/json.h"
#include "store/save.h"

enum {
    LANES_MAX = 256,
    SNAPSHOTS_MAX = 256,
    // A crash is rerun alone, in lane 0, so the other lanes need no write for every command.
    LANE_WRITE_BLOCK = 4096,
};

typedef struct {
    sim_t sim;
    uint32_t step;
} snapshot_t;

// What the library hands to each callback.
typedef struct {
    lane_t lane;
    grid_t view;
    char checkpoint[CHECKPOINT_JSON_MAX];
    char *dump;
    snapshot_t *snapshots; // shared by all lanes
} game_t;

// The lanes that `reset` opens own their app.
typedef struct {
    game_t game;
    app_t app;
} extra_game_t;

struct remote {
    dt_server_t *server;
    game_t first;
    snapshot_t snapshots[SNAPSHOTS_MAX];
};

static app_t *app_of(void *game) {
    return ((game_t *)game)->lane.app;
}

static void game_free(game_t *game) {
    lane_free(&game->lane);
    grid_free(&game->view);
    free(game->dump);
}

static void draw(void *game, dt_screen_t *screen) {
    const grid_t *grid = lane_screen(&((game_t *)game)->lane);
    *screen = (dt_screen_t){.width = grid->width,
                            .height = grid->height,
                            .chars = &grid->cells->glyph,
                            .fg = &grid->cells->fg,
                            .bg = &grid->cells->bg,
                            .stride = sizeof *grid->cells};
    // A client that takes whole screens is in no hurry, and may read the replay as it grows.
    session_flush(app_of(game)->session);
}

static bool view(void *game, int radius, uint32_t *glyphs) {
    app_t *app = app_of(game);
    grid_t *grid = &((game_t *)game)->view;
    if (!app_in_play(app)) {
        return false;
    }
    map_draw_around(app_sim(app), &app->atlas, radius, grid);
    for (int i = 0; i < grid->width * grid->height; i++) {
        glyphs[i] = (uint8_t)grid->cells[i].glyph;
    }
    return true;
}

static bool window(void *game, const dt_window_t *window, dt_error_t *error) {
    (void)error;
    lane_t *lane = &((game_t *)game)->lane;
    if (window->draw >= 0) {
        lane_set_drawing(lane, window->draw);
    }
    lane_resize(lane, (grid_size_t){window->width ? window->width : lane->size.width,
                                    window->height ? window->height : lane->size.height});
    return true;
}

static const char *checkpoint(void *game) {
    char *text = ((game_t *)game)->checkpoint;
    checkpoint_t now = sim_checkpoint(app_sim(app_of(game)), app_step(app_of(game)));
    checkpoint_json(&now, text);
    return text;
}

static const char *dump(void *game) {
    char **text = &((game_t *)game)->dump;
    free(*text);
    *text = dump_json(app_sim(app_of(game)));
    return *text;
}

static void trace_draw(void *user, const rng_site_t *site, int64_t value) {
    (void)user;
    dt_trace_draw((long double)value, site->file, site->line, site->function);
}

static void start_trace(void *game) {
    const app_t *app = app_of(game);
    session_trace(app->session, (rng_tracer_t){.draw = trace_draw});
    if (app->viewer) {
        playback_trace(app->viewer->playback, (rng_tracer_t){.draw = trace_draw});
    }
}

static bool save(void *game, const char *path, dt_error_t *error) {
    const app_t *app = app_of(game);
    problem_t problem;
    bool saved = app->viewer ? save_write(app_sim(app), path, &problem)
                             : session_save(app->session, path, &problem);
    return saved || dt_fail(error, "%s", problem.text);
}

static bool load(void *game, const char *path, dt_error_t *error) {
    problem_t problem;
    ((game_t *)game)->lane.drawn = false;
    return app_load(app_of(game), path, &problem) || dt_fail(error, "%s", problem.text);
}

static bool reset(void *game, const dt_reset_t *reset, dt_error_t *error) {
    problem_t problem;
    ((game_t *)game)->lane.drawn = false;
    return app_reset(app_of(game), reset->seed, reset->record, &problem) ||
           dt_fail(error, "%s", problem.text);
}

static bool snapshot(void *game, int slot, dt_error_t *error) {
    const app_t *app = app_of(game);
    if (app->viewer || app->in_menu || app->in_help) {
        return dt_fail(error, "a snapshot cannot hold a menu or a replay; go back into play first");
    }
    snapshot_t *kept = &((game_t *)game)->snapshots[slot];
    sim_copy(&kept->sim, app_sim(app));
    kept->step = app_step(app);
    return true;
}

static bool restore(void *game, int slot, dt_error_t *error) {
    (void)error;
    const snapshot_t *kept = &((game_t *)game)->snapshots[slot];
    ((game_t *)game)->lane.drawn = false;
    app_restore(app_of(game), &kept->sim, kept->step);
    return true;
}

static void read_marks(void *game, int *values) {
    remote_read_marks(app_sim(app_of(game)), values);
}

static void close_lane(void *game) {
    extra_game_t *extra = game;
    game_free(&extra->game);
    app_free(&extra->app);
    free(extra);
}

static void *open_lane(void *first_game, const dt_reset_t *reset, dt_error_t *error) {
    extra_game_t *extra = memory_zeroed(1, sizeof *extra);
    const app_desc_t *first = &app_of(first_game)->desc;
    app_desc_t desc = {.session = first->session, .reduce_motion = first->reduce_motion};
    desc.session.seed = reset->seed;
    desc.session.write_block = LANE_WRITE_BLOCK;
    app_init(&extra->app, &desc);
    lane_init(&extra->game.lane, &extra->app, false);
    extra->game.snapshots = ((game_t *)first_game)->snapshots;

    problem_t problem;
    if (reset->record && !session_record(extra->app.session, reset->record, &problem)) {
        dt_fail(error, "%s", problem.text);
        close_lane(extra);
        return NULL;
    }
    return extra;
}

remote_t *remote_open(app_t *app, const char *endpoint, bool allow_network, problem_t *problem) {
    remote_t *remote = memory_zeroed(1, sizeof *remote);
    lane_init(&remote->first.lane, app, true);
    remote->first.snapshots = remote->snapshots;
    const dt_server_desc_t desc = {
        .name = "comedown",
        .endpoint = endpoint,
        .allow_network = allow_network,
        .stop = signals_catch_quit(),
        .game = &remote->first,
        .draw = draw,
        .view = view,
        .window = window,
        .timing = true,
        .checkpoint = checkpoint,
        .dump = dump,
        .start_trace = start_trace,
        .save = save,
        .load = load,
        .marks = remote_marks,
        .mark_count = MARK_COUNT,
        .read_marks = read_marks,
        .reset = reset,
        .lanes = LANES_MAX,
        .open_lane = open_lane,
        .close_lane = close_lane,
        .snapshot = snapshot,
        .restore = restore,
        .shared_snapshots = SNAPSHOTS_MAX,
    };
    dt_error_t error;
    remote->server = dt_server_new(&desc, &error);
    if (!remote->server) {
        problem_set(problem, STATUS_UNREADABLE, "%s", error.message);
        remote_close(remote);
        return NULL;
    }
    // Say where we are, unless the caller knows: it gave the endpoint in full.
    const char *given = endpoint ? endpoint : getenv("DOUBLETAKE_ENDPOINT");
    if (!given || strcmp(given, dt_server_endpoint(remote->server)) != 0) {
        (void)fprintf(stderr, "comedown: listening on %s\n", dt_server_endpoint(remote->server));
    }
    return remote;
}

static key_code_t code_of(int code) {
    if (code >= DT_KEY_F1) {
        return (key_code_t)(CODE_F1 + code - DT_KEY_F1);
    }
    if (code >= DT_KEY_NUMPAD_0) {
        return (key_code_t)(CODE_NUMPAD0 + code - DT_KEY_NUMPAD_0);
    }
    if (code >= DT_KEY_UP) { // both list the arrows in the same order
        return (key_code_t)(CODE_UP + code - DT_KEY_UP);
    }
    return keypress_from_char(code).code;
}

void remote_serve(remote_t *remote) {
    app_t *app = remote->first.lane.app;
    while (!app->quit) {
        dt_key_t key;
        dt_event_t event = dt_wait_key(remote->server, NULL, &key);
        if (event == DT_KEY) {
            lane_t *lane = &((game_t *)key.game)->lane;
            lane_press(lane, (keypress_t){code_of(key.code), key.alt, key.ctrl, key.shift});
            if (key.timed) {
                lane_run_frames(lane, key.frames, key.ms);
            } else {
                lane_settle(lane);
            }
        } else if (event != DT_AGAIN) {
            app_quit(app);
        }
    }
}

void remote_close(remote_t *remote) {
    dt_server_destroy(remote->server);
    game_free(&remote->first);
    for (int slot = 0; slot < SNAPSHOTS_MAX; slot++) {
        sim_free(&remote->snapshots[slot].sim);
    }
    free(remote);
}
