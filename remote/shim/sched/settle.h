// Virtual time must not run ahead of work that takes real time. So before it moves, the game's
// other threads and its child processes get to "settle": to run until they are all asleep.
#ifndef SHIM_SCHED_SETTLE_H
#define SHIM_SCHED_SETTLE_H

#include <stdbool.h>

// The threads that run, or that the scheduler holds back. The caller is one of them.
int count_busy_threads(void);

// Returns false if some thread stays busy for too long, as one that spins does.
bool let_threads_settle(void);

// For a game that is about to sleep. Its sleep takes no real time, so one that polls for the end of
// a child would time out while the child has hardly begun.
void let_children_settle(void);

#endif
