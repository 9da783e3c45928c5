// comedown: reads the command line, chooses a backend, and runs the frame loop.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "frontends/reader/reader.h"
#include "frontends/remote/remote.h"
#include "frontends/terminal/terminal.h"
#include "frontends/window/window.h"
#include "options.h"
#include "store/paths.h"
#include "store/save.h"
#include "ui/loop.h"
#include "ui/screen.h"
#include "ui/words.h"

#define COMEDOWN_VERSION "1.0.0"

static int report(const problem_t *problem) {
    (void)fprintf(stderr, "comedown: %s\n", problem->text);
    return (int)problem->status;
}

static uint64_t fresh_seed(void) {
    uint64_t seed = 0;
    return getrandom(&seed, sizeof seed, 0) == sizeof seed ? seed : (uint64_t)time(NULL);
}

static bool holds_replay(const char *path) {
    static const char opening[] = "{\"format\":\"comedown-replay\"";
    char start[sizeof opening] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) {
        return false;
    }
    bool same = fgets(start, sizeof start, file) && strcmp(start, opening) == 0;
    (void)fclose(file);
    return same;
}

// Finds what is wrong with the files before a screen opens or a replay is begun.
static bool check_files(const options_t *options, problem_t *problem) {
    struct stat file;
    if (options->replay_file && stat(options->replay_file, &file) == 0 &&
        (file.st_size > 0 || S_ISDIR(file.st_mode))) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: exists already, and a replay never overwrites a file; choose "
                           "another --replay-file",
                           options->replay_file);
    }
    const char *save = options->save_file;
    if (save &&
        (holds_replay(save) || (options->replay_file && strcmp(save, options->replay_file) == 0))) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: a replay, which saving would destroy; choose another --save-file",
                           save);
    }
    sim_t trial = {0};
    bool loads = !options->load || save_read(&trial, options->load, problem);
    sim_free(&trial);
    return loads;
}

static bool watch(app_t *app, const options_t *options, problem_t *problem) {
    replay_t *replay = replay_read(options->verify.files[0], problem);
    if (!replay) {
        return false;
    }
    app_watch(app, viewer_new(replay, options->full_speed));
    if (replay->torn_line) {
        problem_set(problem, STATUS_OK, "%s:%u", replay->path, (unsigned)replay->torn_line);
        app_warn(app, "The last line is cut short, and left out", problem);
    }
    return true;
}

// The last step before play, once the backend is known to work.
static bool begin(app_t *app, const options_t *options, problem_t *problem) {
    if (app->viewer) {
        return true;
    }
    app_record(app);
    if (options->load && !app_load(app, options->load, problem)) {
        return false;
    }
    app_notify(app, app->warning.text);
    return true;
}

static bool not_built(backend_kind_t kind, problem_t *problem) {
    problem_set(problem, STATUS_UNREADABLE,
                "this build has no %s backend; plain `make` builds every backend whose "
                "library is installed",
                backend_names[kind]);
    return false;
}

static bool open_one(backend_kind_t kind, app_t *app, backend_t *backend, problem_t *problem) {
    backend_error_t error = {""};
    bool opened = false;
    (void)backend; // in a build with none of these
    switch (kind) {
#ifdef COMEDOWN_WINDOW
    case BACKEND_WINDOW:
        opened = window_open(backend, &error);
        break;
#endif
#ifdef COMEDOWN_TERMINAL
    case BACKEND_TERMINAL:
        opened = terminal_open(backend, &error);
        break;
#endif
#ifdef COMEDOWN_READER
    case BACKEND_READER:
        *backend = reader_open(app);
        opened = true;
        break;
#endif
    default:
        return not_built(kind, problem);
    }
    if (!opened) {
        problem_set(problem, STATUS_UNREADABLE, "no %s: %s", backend_names[kind], error.text);
        return false;
    }
    app->desc.hold_warnings = kind == BACKEND_TERMINAL;
    if (kind == BACKEND_READER) {
        app->animation.reduce_motion = true; // nobody should wait for what cannot be heard
        if (app->viewer) {
            app->viewer->paused = !app->desc.exit_after && !app->viewer->full_speed;
        }
    }
    return true;
}

static bool open_backend(backend_kind_t kind, app_t *app, backend_t *backend, problem_t *problem) {
    if (kind != BACKEND_ANY) {
        return open_one(kind, app, backend, problem);
    }
    bool has_display = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY");
    for (kind = has_display ? BACKEND_WINDOW : BACKEND_TERMINAL; kind < BACKEND_READER; kind++) {
        if (open_one(kind, app, backend, problem)) {
            return true;
        }
        (void)fprintf(stderr, "comedown: %s\ncomedown: trying the %s instead\n", problem->text,
                      backend_names[kind + 1]);
    }
    return open_one(BACKEND_READER, app, backend, problem);
}

// Repeats what the viewer found, now that its screen is gone.
static int verdict(const viewer_t *viewer) {
    const mismatch_t *mismatch = playback_mismatch(viewer->playback);
    if (mismatch) {
        char *differences = mismatch_describe(mismatch);
        (void)fprintf(stderr, "comedown: desync at turn %d, step %u\n%s",
                      (int)mismatch->actual.turn, (unsigned)mismatch->actual.step, differences);
        free(differences);
        return STATUS_DESYNC;
    }
    const problem_t *problem = playback_problem(viewer->playback);
    return problem ? report(problem) : STATUS_OK;
}

static int exit_status(const app_t *app) {
    if (app->viewer) {
        return verdict(app->viewer);
    }
    return app->save_lost && app->desc.save_on_quit ? STATUS_UNREADABLE : STATUS_OK;
}

static app_t *app_at_risk; // while its backend may call exit()

// Losing the screen counts as quitting. The status is ours too: the backend's 1 would say "desync".
static void quit_at_exit(void) {
    if (app_at_risk) {
        app_quit(app_at_risk);
        _exit(exit_status(app_at_risk));
    }
}

static bool run_for_person(app_t *app, const options_t *options, problem_t *problem) {
    backend_t backend;
    if (!open_backend(options->backend, app, &backend, problem)) {
        return false;
    }
    bool begun = begin(app, options, problem);
    if (begun) {
        if (backend.may_exit && atexit(quit_at_exit) == 0) {
            app_at_risk = app;
        }
        loop_run(app, &backend);
    }
    backend.close(backend.ctx);
    app_at_risk = NULL;
    if (app->desc.hold_warnings && app->warning.text[0]) {
        (void)fprintf(stderr, "comedown: warning: %s\n", app->warning.text);
    }
    const sim_t *sim = app_sim(app);
    if (options->exit_after && sim->ending != ENDING_NONE) {
        (void)printf("%s on turn %d.\n", ending_words[sim->ending], (int)sim->turn);
    }
    return begun;
}

static bool run_for_bot(app_t *app, const options_t *options, problem_t *problem) {
#ifdef COMEDOWN_REMOTE
    remote_t *remote = remote_open(app, options->endpoint, options->allow_network, problem);
    if (!remote) {
        return false;
    }
    bool begun = begin(app, options, problem);
    if (begun) {
        remote_serve(remote);
    }
    remote_close(remote);
    return begun;
#else
    (void)app;
    return not_built(options->backend, problem);
#endif
}

static int run(const options_t *options) {
    problem_t problem;
    if (!check_files(options, &problem)) {
        return report(&problem);
    }
    // A bot's games must not depend on, or replace, the save of whoever runs it.
    bool bot = options->backend == BACKEND_REMOTE;
    char *default_save = bot || options->save_file ? NULL : paths_default_save(&problem);
    app_t app;
    app_init(&app, &(app_desc_t){
                       .session = {.seed = options->seeded ? options->seed : fresh_seed(),
                                   .invincible = options->invincible,
                                   .full_checkpoints = options->full_checkpoints,
                                   .batch_writes = bot},
                       .replay_file = options->replay_file,
                       .save_file = options->save_file ? options->save_file : default_save,
                       .save_on_quit = options->save_file != NULL,
                       .exit_after = options->exit_after,
                       .reduce_motion = options->reduce_motion,
                   });
    bool ran = (options->task != TASK_WATCH || watch(&app, options, &problem)) &&
               (bot ? run_for_bot : run_for_person)(&app, options, &problem);
    int status = ran ? exit_status(&app) : report(&problem);
    app_free(&app);
    free(default_save);
    return status;
}

int main(int argc, char **argv) {
    options_t options;
    problem_t problem;
    if (!options_parse(argc, argv, &options, &problem)) {
        (void)fprintf(stderr, "comedown: %s\nTry 'comedown --help'.\n", problem.text);
        return (int)problem.status;
    }
    if (options.task == TASK_HELP) {
        options_print_help(stdout);
        return STATUS_OK;
    }
    if (options.task == TASK_VERSION) {
        (void)printf("comedown %s (rules %d, replay format %d)\n", COMEDOWN_VERSION, RULES_VERSION,
                     REPLAY_VERSION);
        return STATUS_OK;
    }
    bool unattended = options.backend == BACKEND_REMOTE && options.exit_after;
    if (options.task == TASK_VERIFY || (options.task == TASK_WATCH && unattended)) {
        options.verify.screen_json = screen_json;
        return verify_main(&options.verify);
    }
    // A closed pipe or a file size limit must fail a write, not kill a game that is unsaved.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    return run(&options);
}
