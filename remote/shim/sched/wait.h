// Waiting in virtual time, and knowing when a terminal game is ready for its next key.
//
// The player types a key, lets some time pass, and types the next. So a step ends when the game
// waits for input and nothing else can wake it before that time is up. A game that never waits,
// but only polls for input, ends its step in the first sleep that reaches that time, when its
// frame is drawn. If it does not sleep either, the polls themselves take time.
#ifndef SHIM_SCHED_WAIT_H
#define SHIM_SCHED_WAIT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    // Asks the kernel, waiting up to that many milliseconds, and returns as poll does. NULL for a
    // plain sleep.
    int (*ask)(void *context, int timeout_ms);
    void *context;
    int64_t timeout;
    bool for_input; // the player's terminal is among what it waits for
    bool restarts;  // as read does, after a handler with SA_RESTART
} wait_t;

// Waits in virtual time. Returns what `ask` did, 0 once the time is up, or -1 with EINTR.
int wait_for(const wait_t *wait);

#endif
