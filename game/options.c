#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const backend_names[] = {
    [BACKEND_WINDOW] = "window",
    [BACKEND_TERMINAL] = "terminal",
    [BACKEND_READER] = "reader",
    [BACKEND_REMOTE] = "remote",
};

typedef enum {
    FLAG_BACKEND,
    FLAG_SEED,
    FLAG_INVINCIBLE,
    FLAG_LOAD,
    FLAG_SAVE_FILE,
    FLAG_REPLAY_FILE,
    FLAG_CHECKPOINTS,
    FLAG_REDUCE_MOTION,
    FLAG_EXIT_AFTER,
    FLAG_FULL_SPEED,
    FLAG_REMOTE,
    FLAG_ENDPOINT,
    FLAG_ALLOW_NETWORK,
    FLAG_VERIFY,
    FLAG_JSON,
    FLAG_DUMP_AT,
    FLAG_TRACE_AT,
    FLAG_BREAK_AT,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} flag_t;

enum {
    PLAY = 1 << TASK_PLAY,
    WATCH = 1 << TASK_WATCH,
    VERIFY = 1 << TASK_VERIFY,
    FIRST_FLAG_CODE = 256, // above getopt's own codes
};

static const struct {
    const char *name;
    const char *value; // NULL if it takes none
    int tasks;         // those it has a meaning for
    const char *help;
} flags[FLAG_COUNT] = {
    [FLAG_BACKEND] = {"backend", "NAME", PLAY | WATCH,
                      "window, terminal, reader (plain lines) or remote"},
    [FLAG_SEED] = {"seed", "N", PLAY, "the world to play, from 0 to 2^64-1"},
    // A bot replays with the flags that it played with. The replay's own cheats hold.
    [FLAG_INVINCIBLE] = {"invincible", NULL, PLAY | WATCH, "never die (not in the ship build)"},
    [FLAG_LOAD] = {"load", "SAVE", PLAY, "go on with a saved game, its seed and its cheats"},
    [FLAG_SAVE_FILE] = {"save-file", "FILE", PLAY | WATCH, "where the menu and quitting save to"},
    [FLAG_REPLAY_FILE] = {"replay-file", "FILE", PLAY | WATCH,
                          "where to record; must be missing or empty"},
    [FLAG_CHECKPOINTS] = {"checkpoints", "KIND", PLAY | WATCH,
                          "digest, or full (the default when a person plays)"},
    [FLAG_REDUCE_MOTION] = {"reduce-motion", NULL, PLAY | WATCH, "no pulse, fades or pans"},
    [FLAG_EXIT_AFTER] = {"exit-after", NULL, PLAY | WATCH, "exit when the game or replay ends"},
    [FLAG_FULL_SPEED] = {"replay-full-speed", NULL, PLAY | WATCH, "play REPLAY without pauses"},
    [FLAG_REMOTE] = {"remote", NULL, PLAY | WATCH, "the same as --backend remote"},
    [FLAG_ENDPOINT] = {"endpoint", "URL", PLAY | WATCH,
                       "ipc://PATH or tcp://ADDRESS:PORT, for --remote"},
    [FLAG_ALLOW_NETWORK] = {"allow-network", NULL, PLAY | WATCH,
                            "allow an endpoint beyond loopback"},
    [FLAG_VERIFY] = {"verify", NULL, VERIFY, "check each REPLAY, without a display"},
    [FLAG_JSON] = {"json", NULL, VERIFY, "print one line of JSON for each REPLAY"},
    [FLAG_DUMP_AT] = {"dump-at", "STEP", VERIFY, "add the state after this step"},
    [FLAG_TRACE_AT] = {"trace-at", "STEP", VERIFY, "add the random draws of this step"},
    [FLAG_BREAK_AT] = {"break-at", "STEP", VERIFY, "trap into a debugger before this step"},
    [FLAG_HELP] = {"help", NULL, 0, "print this text"},
    [FLAG_VERSION] = {"version", NULL, 0, "print the version"},
};

void options_print_help(FILE *out) {
    (void)fputs("Usage: comedown [OPTION]...                     play\n"
                "       comedown [OPTION]... REPLAY              watch a replay\n"
                "       comedown --verify [OPTION]... REPLAY...  check replays\n\n",
                out);
    for (flag_t flag = 0; flag < FLAG_COUNT; flag++) {
        char usage[32];
        (void)snprintf(usage, sizeof usage, "--%s %s", flags[flag].name,
                       flags[flag].value ? flags[flag].value : "");
        (void)fprintf(out, "  %-22s%s\n", usage, flags[flag].help);
    }
    (void)fputs("\nReplays and the save are kept in $XDG_STATE_HOME/comedown, by default\n"
                "~/.local/state/comedown. The default endpoint is $DOUBLETAKE_ENDPOINT.\n\n"
                "Exit status: 0 fine, 1 a desync, 2 bad arguments or an unreadable file,\n"
                "3 a file from other rules or a newer version, 4 one of several replays\n"
                "crashed the game.\n",
                out);
}

#define REFUSE(problem, ...) problem_set(problem, STATUS_UNREADABLE, __VA_ARGS__)

static bool parse_number(flag_t flag, const char *text, uint64_t max, uint64_t *number,
                         problem_t *problem) {
    errno = 0;
    *number = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || errno || *number > max) {
        return REFUSE(problem, "--%s takes a whole number from 0 to %" PRIu64 ", not '%s'",
                      flags[flag].name, max, text);
    }
    return true;
}

static bool parse_step(flag_t flag, const char *const *given, verify_step_t *step,
                       problem_t *problem) {
    uint64_t number = 0;
    bool valid = !given[flag] || parse_number(flag, given[flag], UINT32_MAX, &number, problem);
    *step = (verify_step_t){.set = given[flag] != NULL, .step = (uint32_t)number};
    return valid;
}

static bool parse_backend(const char *const *given, backend_kind_t *backend, problem_t *problem) {
    const char *name = given[FLAG_BACKEND];
    *backend = given[FLAG_REMOTE] ? BACKEND_REMOTE : BACKEND_ANY;
    if (name && given[FLAG_REMOTE] && strcmp(name, backend_names[BACKEND_REMOTE]) != 0) {
        return REFUSE(problem, "--remote contradicts --backend %s; leave one out", name);
    }
    for (backend_kind_t kind = 0; name && kind < BACKEND_ANY; kind++) {
        *backend = strcmp(name, backend_names[kind]) == 0 ? kind : *backend;
    }
    if (name && *backend == BACKEND_ANY) {
        return REFUSE(problem, "--backend takes window, terminal, reader or remote, not '%s'",
                      name);
    }
    if (*backend != BACKEND_REMOTE && (given[FLAG_ENDPOINT] || given[FLAG_ALLOW_NETWORK])) {
        return REFUSE(problem, "--endpoint and --allow-network need --remote");
    }
    return true;
}

static bool parse_checkpoints(const char *kind, options_t *options, problem_t *problem) {
    options->full_checkpoints =
        kind ? strcmp(kind, "full") == 0 : options->backend != BACKEND_REMOTE;
    return !kind || options->full_checkpoints || strcmp(kind, "digest") == 0 ||
           REFUSE(problem, "--checkpoints takes digest or full, not '%s'", kind);
}

// getopt takes abbreviations, but one that works today would break with the next flag.
static bool spelled_out(const char *word, flag_t flag) {
    return strcspn(word, "=") == strlen("--") + strlen(flags[flag].name);
}

// Notes each flag's value in `given`: "" for one that takes none.
static bool collect(int argc, char **argv, const char **given, problem_t *problem) {
    struct option known[FLAG_COUNT + 1] = {0};
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        known[flag] =
            (struct option){flags[flag].name, flags[flag].value ? required_argument : no_argument,
                            NULL, FIRST_FLAG_CODE + flag};
    }
    optind = 0;
    for (int code = 0; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        int flag = (code == '?' || code == ':' ? optopt : code) - FIRST_FLAG_CODE;
        const char *word = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];
        if (code == 'h') {
            given[FLAG_HELP] = "";
        } else if (flag < 0 && optopt) {
            return REFUSE(problem, "unknown option '-%c'", optopt);
        } else if (flag < 0) {
            return REFUSE(problem, "unknown option '%s'", word);
        } else if (!spelled_out(word, (flag_t)flag)) {
            return REFUSE(problem, "unknown option '%s'; did you mean --%s?", word,
                          flags[flag].name);
        } else if (code == '?') {
            return REFUSE(problem, "--%s takes no value", flags[flag].name);
        } else if (flags[flag].value && (code == ':' || !*optarg)) {
            return REFUSE(problem, "--%s needs a value: --%s %s", flags[flag].name,
                          flags[flag].name, flags[flag].value);
        } else {
            given[flag] = flags[flag].value ? optarg : "";
        }
    }
    return true;
}

static bool check_task(const char *const *given, const options_t *options, problem_t *problem) {
    for (flag_t flag = 0; flag < FLAG_COUNT; flag++) {
        if (!given[flag] || flags[flag].tasks & 1 << options->task) {
            continue;
        }
        if (options->task == TASK_VERIFY) {
            return REFUSE(problem, "--%s means nothing with --verify", flags[flag].name);
        }
        return REFUSE(problem, "--%s %s", flags[flag].name,
                      flags[flag].tasks == VERIFY ? "needs --verify"
                                                  : "cannot be used with a replay to watch");
    }
    if (options->task == TASK_VERIFY && options->verify.file_count == 0) {
        return REFUSE(problem, "--verify needs at least one replay");
    }
    if (options->task == TASK_WATCH && options->verify.file_count > 1) {
        return REFUSE(problem, "only one replay can be watched; --verify checks several");
    }
#ifndef COMEDOWN_CHEATS
    if (options->invincible) {
        return REFUSE(problem, "this build has no --invincible; plain `make` builds one that has");
    }
#endif
    return true;
}

bool options_parse(int argc, char **argv, options_t *options, problem_t *problem) {
    const char *given[FLAG_COUNT] = {0};
    if (!collect(argc, argv, given, problem)) {
        return false;
    }
    *options = (options_t){
        .task = optind < argc ? TASK_WATCH : TASK_PLAY,
        .endpoint = given[FLAG_ENDPOINT],
        .allow_network = given[FLAG_ALLOW_NETWORK] != NULL,
        .seeded = given[FLAG_SEED] != NULL,
        .invincible = given[FLAG_INVINCIBLE] != NULL,
        .replay_file = given[FLAG_REPLAY_FILE],
        .load = given[FLAG_LOAD],
        .save_file = given[FLAG_SAVE_FILE],
        .full_speed = given[FLAG_FULL_SPEED] != NULL,
        .exit_after = given[FLAG_EXIT_AFTER] != NULL,
        .reduce_motion = given[FLAG_REDUCE_MOTION] != NULL,
        .verify = {.files = (const char *const *)&argv[optind],
                   .file_count = argc - optind,
                   .json = given[FLAG_JSON] != NULL},
    };
    if (given[FLAG_HELP] || given[FLAG_VERSION]) {
        options->task = given[FLAG_HELP] ? TASK_HELP : TASK_VERSION;
        return true;
    }
    if (given[FLAG_VERIFY]) {
        options->task = TASK_VERIFY;
    }
    return check_task(given, options, problem) &&
           parse_backend(given, &options->backend, problem) &&
           parse_checkpoints(given[FLAG_CHECKPOINTS], options, problem) &&
           (!given[FLAG_SEED] ||
            parse_number(FLAG_SEED, given[FLAG_SEED], UINT64_MAX, &options->seed, problem)) &&
           parse_step(FLAG_DUMP_AT, given, &options->verify.dump_at, problem) &&
           parse_step(FLAG_TRACE_AT, given, &options->verify.trace_at, problem) &&
           parse_step(FLAG_BREAK_AT, given, &options->verify.break_at, problem);
}
