// For the supervisor: the game and all that it has started. They are the other processes of the
// supervisor's session, as /proc shows them.
#ifndef DESCENDANTS_H
#define DESCENDANTS_H

#include <stdbool.h>
#include <sys/types.h>

enum {
    STALL_CHECK_MS = 20 // gives 50 looks before a verdict, and costs a quick start none
};

// Call at that interval until the game first waits for input. Under the shim no process sleeps for
// long, so if all keep sleeping, the game has got round it. Gives up then.
void check_for_stall(void);

bool is_alive(pid_t pid);
bool is_any_descendant_busy(void); // some process runs, or waits for the disk

void kill_descendants(void); // and wait for them

#endif
