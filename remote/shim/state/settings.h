// What the host tells the shim through the environment. channel.h describes the variables.
#ifndef SHIM_STATE_SETTINGS_H
#define SHIM_STATE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    bool hosted;
    int channel;
    uint64_t seed;
    pid_t supervisor;
    dev_t terminal;
} settings_t;

const settings_t *settings(void);

// Whether the game runs under the host, and so in virtual time, one step after another.
static inline bool hosted(void) {
    return settings()->hosted;
}

#endif
