#include "ui/app.h"

#include <stdio.h>
#include <stdlib.h>

#include "store/paths.h"
#include "ui/end_screen.h"
#include "ui/help.h"
#include "ui/keys.h"
#include "ui/menu.h"
#include "ui/words.h"

static const char not_recorded[] = "This game is not being recorded";

void app_init(app_t *app, const app_desc_t *desc) {
    *app = (app_t){
        .desc = *desc,
        .session = session_new(&desc->session),
        .size = {GRID_WIDTH, GRID_HEIGHT},
        .animation.reduce_motion = desc->reduce_motion,
    };
    animation_cut(&app->animation, app_sim(app));
}

void app_free(app_t *app) {
    viewer_destroy(app->viewer);
    session_destroy(app->session);
    atlas_free(&app->atlas);
}

const sim_t *app_sim(const app_t *app) {
    return app->viewer ? playback_sim(app->viewer->playback) : session_sim(app->session);
}

uint32_t app_step(const app_t *app) {
    return app->viewer ? playback_step(app->viewer->playback) : session_step(app->session);
}

bool app_in_play(const app_t *app) {
    return !app->in_menu && !app->in_help && !app->quit && app_sim(app)->ending == ENDING_NONE;
}

static bool viewer_runs(const app_t *app) {
    return app->viewer && !app->in_help && viewer_playing(app->viewer);
}

bool app_settled(const app_t *app) {
    return app->quit || (animation_settled(&app->animation) && !viewer_runs(app));
}

void app_notify(app_t *app, const char *text) {
    (void)snprintf(app->notice, sizeof app->notice, "%.*s", (int)sizeof app->notice - 1, text);
}

void app_warn(app_t *app, const char *consequence, const problem_t *problem) {
    problem_set(&app->warning, problem->status, "%s: %s", consequence, problem->text);
    app_notify(app, app->warning.text);
    if (!app->desc.hold_warnings) {
        (void)fprintf(stderr, "comedown: warning: %s\n", app->warning.text);
    }
}

// The map window that the camera plans for, even while the screen is too small to show it.
static grid_size_t map_size(const app_t *app) {
    return (grid_size_t){int_max(app->size.width, GRID_MIN_WIDTH) - GRID_SIDEBAR_WIDTH,
                         int_max(app->size.height, GRID_MIN_HEIGHT)};
}

// After a jump to another game, or to another time in this one.
static void show_afresh(app_t *app) {
    app->in_menu = app->in_help = app->unsaved = false;
    app->notice[0] = '\0';
    animation_cut(&app->animation, app_sim(app));
}

static void show_step(app_t *app) {
    const sim_t *sim = app_sim(app);
    app->notice[0] = '\0';
    for (int32_t i = 0; i < sim->event_count; i++) {
        if (sim->events[i].kind == EVENT_SIGNPOST_READ) {
            app_notify(app, farewell_note);
        } else if (sim->events[i].kind == EVENT_FRIEND_APPEARED) {
            app_notify(app, "A friend is waiting for you. Follow the trail, and stay clean.");
        } else if (sim->events[i].kind == EVENT_FRIEND_LEFT) {
            app_notify(app, "Your friend has gone, and left a note.");
        }
    }
    animation_start(&app->animation, sim, map_size(app));
}

static void start_live_game(app_t *app) {
    viewer_destroy(app->viewer);
    app->viewer = NULL;
    app->quit = false;
    show_afresh(app);
}

void app_watch(app_t *app, viewer_t *viewer) {
    app->viewer = viewer;
    show_afresh(app);
}

// The file to record to, or NULL and a problem. `*made` is for the caller to free.
static const char *replay_path(const app_t *app, char **made, problem_t *problem) {
    *made = app->desc.replay_file ? NULL : paths_new_replay(problem);
    return app->desc.replay_file ? app->desc.replay_file : *made;
}

void app_record(app_t *app) {
    problem_t problem;
    char *made = NULL;
    const char *path = replay_path(app, &made, &problem);
    if (!path || !session_record(app->session, path, &problem)) {
        app_warn(app, not_recorded, &problem);
    }
    free(made);
}

static void take_over(app_t *app) {
    const replay_t *replay = app->viewer->replay;
    uint32_t steps = app_step(app);
    problem_t problem;
    char *made = NULL;
    const char *path = replay_path(app, &made, &problem);
    if (path && session_take_over(app->session, replay, steps, path, &problem)) {
        start_live_game(app);
        app_notify(app, "You have taken over. This game is recorded as a new replay.");
    } else if (session_take_over(app->session, replay, steps, NULL, &(problem_t){0})) {
        start_live_game(app);
        app_warn(app, not_recorded, &problem);
    } else {
        app_warn(app, "Cannot take over", &problem);
    }
    free(made);
}

bool app_reset(app_t *app, uint64_t seed, const char *record, problem_t *problem) {
    if (!session_reset(app->session, seed, record, problem)) {
        return false;
    }
    app->animation.clock_ms = 0; // the same keys then draw the same colours as in a new process
    start_live_game(app);
    return true;
}

bool app_load(app_t *app, const char *path, problem_t *problem) {
    if (!session_load(app->session, path, problem)) {
        return false;
    }
    start_live_game(app);
    return true;
}

void app_restore(app_t *app, const sim_t *sim, uint32_t step) {
    session_restore(app->session, sim, step);
    start_live_game(app);
}

void app_command(app_t *app, command_t command) {
    session_command(app->session, command);
    app->unsaved = command != COMMAND_NEW_GAME;
    show_step(app);
    problem_t problem;
    if (session_take_warning(app->session, &problem)) {
        app_warn(app, "Recording has stopped", &problem);
    }
    if (app->desc.exit_after && app_sim(app)->ending != ENDING_NONE) {
        animation_cut(&app->animation, app_sim(app)); // so that the last frame is the end screen
        app_quit(app);
    }
}

void app_quit(app_t *app) {
    if (app->quit) {
        return;
    }
    app->quit = true;
    // Unasked, replace the last save only with a game that is worth going on with.
    bool worth_saving = app->unsaved && app_sim(app)->ending == ENDING_NONE;
    problem_t problem;
    if (app->desc.save_file && !app->viewer && (app->desc.save_on_quit || worth_saving) &&
        !session_save(app->session, app->desc.save_file, &problem)) {
        app->save_lost = true;
        app_warn(app, "The game was not saved", &problem);
    }
    session_close(app->session);
}

static void obey_viewer(app_t *app, viewer_outcome_t outcome) {
    if (outcome == VIEWER_STEPPED) {
        show_step(app);
    } else if (outcome == VIEWER_JUMPED) {
        show_afresh(app);
    } else if (outcome == VIEWER_TAKE_OVER) {
        take_over(app);
    } else if (outcome == VIEWER_QUIT) {
        app_quit(app);
    }
}

static void help_key(app_t *app, keypress_t key) {
    int pages = app->viewer ? 1 : HELP_PAGE_COUNT;
    command_t way = COMMAND_COUNT;
    key_to_command(key, &way);
    if (key.code == CODE_ESC || key.code == CODE_QUESTION_MARK) {
        app->in_help = false;
    } else if (way == COMMAND_WEST || way == COMMAND_EAST) {
        app->help_page = int_clamp(app->help_page + (way == COMMAND_EAST ? 1 : -1), 0, pages - 1);
        app->help_scroll = 0;
    } else if (way == COMMAND_NORTH || way == COMMAND_SOUTH) {
        dialog_t page;
        app_dialog(app, &page);
        int limit = dialog_overflow(&page, (rect_t){0, 0, app->size.width, app->size.height});
        app->help_scroll = int_clamp(app->help_scroll + (way == COMMAND_SOUTH ? 1 : -1), 0, limit);
    }
}

void app_open_help(app_t *app) {
    app->in_help = true;
    app->help_page = app->help_scroll = 0;
}

static void play_key(app_t *app, keypress_t key) {
    command_t command = COMMAND_NEW_GAME;
    if (key.code == CODE_ESC) {
        menu_open(app);
    } else if (app_in_play(app) ? key_to_command(key, &command) : key_letter(key) == 'N') {
        app_command(app, command);
    }
}

static void note_key(app_t *app, keypress_t key) {
    if (app->desc.session.full_checkpoints && !app->viewer) {
        char name[KEY_NAME_MAX];
        key_spell(key, name);
        uint64_t delay = app->since_key_ms < UINT32_MAX ? app->since_key_ms : UINT32_MAX;
        session_note_key(app->session, name, (uint32_t)delay, app->size.width, app->size.height);
    }
    app->since_key_ms = 0;
}

void app_key(app_t *app, keypress_t key) {
    if (app->quit || key.code == CODE_NONE) {
        return;
    }
    note_key(app, key);
    if (key.code == CODE_LETTER('Q')) {
        app_quit(app);
    } else if (app->in_help) {
        help_key(app, key);
    } else if (key.code == CODE_QUESTION_MARK) {
        app_open_help(app);
    } else if (app->viewer) {
        obey_viewer(app, viewer_key(app->viewer, key));
    } else if (app->in_menu) {
        menu_key(app, key);
    } else {
        play_key(app, key);
    }
}

void app_advance(app_t *app, int ms) {
    app->since_key_ms += (uint64_t)ms;
    animation_advance(&app->animation, app_sim(app), ms);
    if (viewer_runs(app)) {
        obey_viewer(app, viewer_advance(app->viewer, ms));
    }
    if (app->viewer && app->desc.exit_after && viewer_finished(app->viewer)) {
        app_quit(app);
    }
}

void app_resize(app_t *app, grid_size_t size) {
    size.width = int_clamp(size.width, 1, GRID_MAX_SIDE);
    size.height = int_clamp(size.height, 1, GRID_MAX_SIDE);
    if (size.width != app->size.width || size.height != app->size.height) {
        app->size = size;
        app->animation.camera = camera_at(app_sim(app)->player.at);
    }
}

bool app_dialog(const app_t *app, dialog_t *dialog) {
    const sim_t *sim = app_sim(app);
    if (app->in_help && app->viewer) {
        viewer_help(dialog);
    } else if (app->in_help) {
        help_page(app->help_page, dialog);
    } else if (app->in_menu) {
        menu_dialog(app, dialog);
    } else if (app->viewer && viewer_dialog(app->viewer, dialog)) {
        return true;
    } else if (animation_shows_end(&app->animation, sim)) {
        end_screen(sim,
                   app->viewer ? "Left: step back   Q: quit" : "n: new game  ?: help  Esc: menu",
                   dialog);
    } else {
        return false;
    }
    return true;
}
