// A snapshot is a frozen copy of the process, which starts a live copy each time it is thawed.
//
// Copies are made by a bare clone, so the game's fork handlers never learn of them. Each is a child
// of the supervisor, the sandbox's first process. The supervisor restores the contents of files,
// and the host restores the terminal.
#ifndef SHIM_SCHED_SNAPSHOT_H
#define SHIM_SCHED_SNAPSHOT_H

#include <stdbool.h>

// Makes a frozen copy of the process, and tells the host. Returns true in each thawed copy.
bool freeze_copy(void);

// Ends the live game, so that a thawed copy can take its place.
_Noreturn void make_way_for_copy(void);

#endif
