// The command line.
#ifndef COMEDOWN_OPTIONS_H
#define COMEDOWN_OPTIONS_H

#include <stdio.h>

#include "store/problem.h"
#include "verify.h"

typedef enum {
    BACKEND_WINDOW,
    BACKEND_TERMINAL,
    BACKEND_READER,
    BACKEND_REMOTE,
    BACKEND_ANY, // the first of those for people that opens
} backend_kind_t;

extern const char *const backend_names[BACKEND_ANY];

typedef enum {
    TASK_PLAY,
    TASK_WATCH,
    TASK_VERIFY,
    TASK_HELP,
    TASK_VERSION,
} task_t;

typedef struct {
    task_t task;
    backend_kind_t backend;
    const char *endpoint;
    bool allow_network;
    bool seeded;
    uint64_t seed;
    bool invincible;
    bool full_checkpoints;
    const char *replay_file, *load, *save_file;
    bool full_speed, exit_after, reduce_motion;
    verify_desc_t verify; // its `files` hold the replay to watch, too
} options_t;

// The strings in `options` point into `argv`.
bool options_parse(int argc, char **argv, options_t *options, problem_t *problem);

void options_print_help(FILE *out);

#endif
