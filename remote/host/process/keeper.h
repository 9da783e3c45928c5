// The keeper: a fork of the host that supervises the game from inside the sandbox.
//
// It is the sandbox's first process, and the parent of the game and of its snapshots. It takes them
// all with it when the host goes, however that happens. It does what only a process in the game's
// namespaces can: it mounts and copies the private folders, and answers the system calls that the
// sandbox intercepts. The host sends it tasks over a socket pair, and gets reports back.
#ifndef KEEPER_H
#define KEEPER_H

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
} keeper_t;

// The keeper starts the game at once. `terminal` and `channel` are the game's ends.
keeper_t keeper_start(const options_t *options, const game_desc_t *desc, int terminal, int channel);
void keeper_stop(keeper_t keeper); // and with it the game

void keeper_send_task(keeper_t keeper, task_t task);
report_t keeper_read_report(keeper_t keeper); // exits if the keeper has given up

// Whether the keeper needs TASK_END_STEP. Most steps can do without the round trip.
bool keeper_awaits_end_of_step(void);

#endif
