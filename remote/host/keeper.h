// The keeper: the first process of the sandbox, and the parent of the game and of its snapshots.
// It takes them all with it when the host goes, however that happens.
#ifndef KEEPER_H
#define KEEPER_H

#include "host.h"

#include <sys/types.h>

typedef enum {
    TASK_KEEP,    // save the private folders in `slot`, which now holds the frozen copy `pid`
    TASK_THAW,    // restore them, and have that copy start a live one
    TASK_INSPECT, // give up on a game that waits where the shim does not see it
    TASK_END_STEP // the game waits again: let the programs that it started come to rest
} task_kind_t;

typedef struct {
    task_kind_t kind;
    int slot;
    pid_t pid;
} task_t;

typedef enum {
    REPORT_STARTED, // `pid` is the game's first process
    REPORT_DONE,    // answers each task. `value` is an errno, or 0
    REPORT_ENDED    // `value` is the wait status of `pid`
} report_kind_t;

typedef struct {
    report_kind_t kind;
    pid_t pid;
    int value;
} report_t;

// `terminal` and `channel` are the game's ends. Returns the keeper, and the host's end of a socket
// pair for tasks and reports. Call it before starting any thread.
pid_t start_keeper(const options_t *options, int terminal, int channel, int *line);

// Whether the keeper needs TASK_END_STEP. Most steps can do without the round trip.
bool keeper_awaits_end_of_step(void);

#endif
