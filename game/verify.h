// comedown --verify: plays replays with no display and reports whether their checkpoints hold.
#ifndef COMEDOWN_VERIFY_H
#define COMEDOWN_VERIFY_H

#include "sim/sim.h"

// A step that the command line may have named.
typedef struct {
    bool set;
    uint32_t step;
} verify_step_t;

typedef struct {
    const char *const *files;
    int file_count;
    bool json;
    verify_step_t dump_at, trace_at, break_at;

    // Optional. Draws a state as the protocol's screen: a JSON object on one line, which the
    // caller frees. It is called for `dump_at` only, after all else has been computed.
    char *(*screen_json)(const sim_t *sim);
} verify_desc_t;

// Prints one verdict for each file, and returns the exit code: that of the worst verdict.
int verify_main(const verify_desc_t *desc);

#endif
