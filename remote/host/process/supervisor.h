// The supervisor is a fork of the host that looks after the game from inside the sandbox.
//
// It is the sandbox's first process, and the parent of the game and of its snapshots. It takes them
// all with it when the host goes, however that happens. It does what only a process in the game's
// namespaces can: it mounts and copies the private folders, and answers the system calls that the
// sandbox intercepts. The host sends it tasks over a socket pair, and gets reports back.
#ifndef SUPERVISOR_H
#define SUPERVISOR_H

#include "game.h"

#include <sys/types.h>

typedef enum {
    TASK_SAVE,    // save the private folders in `slot`, which now holds the frozen copy `pid`
    TASK_RESTORE, // restore them, and have that copy start a live one
    TASK_CHECK_FOR_STALL, // give up on a game that waits where the shim does not see it
    TASK_END_STEP         // the game waits again: let the programs that it started come to rest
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

typedef struct {
    pid_t pid;
    int socket; // the host's end
} supervisor_t;

// The supervisor starts the game at once. `terminal` and `channel` are the game's ends.
supervisor_t supervisor_start(const options_t *options, const game_desc_t *desc, int terminal,
                              int channel);
void supervisor_stop(supervisor_t supervisor); // and with it the game

void supervisor_send_task(supervisor_t supervisor, task_t task);
report_t supervisor_read_report(supervisor_t supervisor); // exits if the supervisor has given up

// Whether the supervisor needs TASK_END_STEP. Most steps can do without the round trip.
bool supervisor_awaits_end_of_step(void);

#endif
