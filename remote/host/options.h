// The host's command line. docs/hosting.md describes each option.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "process/sandbox/options.h"
#include "state/reader.h"

enum {
    LARGEST_SIDE = 300 // of the terminal, in cells. docs/hosting.md promises it
};

typedef struct {
    int x, y, width, height;
} rectangle_t;

typedef struct {
    char **command;
    uint64_t seed;
    sandbox_options_t sandbox;

    const char *display; // its name
    int width, height;   // of the terminal
    rectangle_t *masks;  // these parts of the picture are left out of checkpoints
    int mask_count;

    const char *reader; // its name
    state_desc_t state;
    bool is_lazy, is_undrawn;
    const char *film; // where to write the checkpoint of each step, or NULL

    const char *coverage; // the file in which the shim logs the code that runs, or NULL

    bool unattended; // no inputs, and no server
    uint64_t ticks;  // by ticks, the most to run unattended; by keys, the film's line to dump
    int frame_ms;    // how long an unattended tick takes; 0 for the usual time
} options_t;

// Gives up on a mistake. The options point into `argv`.
void parse_options(options_t *options, int argc, char **argv);

#endif
