// The other processes of the keeper's session, as /proc shows them.
#ifndef FAMILY_H
#define FAMILY_H

#include <stdbool.h>
#include <sys/types.h>

enum {
    INSPECTION_MS = 20
};

// Call at that interval until the game first waits for input. Under the shim no process sleeps for
// long, so if all keep sleeping, the game has got round it. Gives up then.
void check_for_stall(void);

bool is_alive(pid_t pid);
bool is_family_busy(void); // some process runs, or waits for the disk

void kill_family(void); // and wait for it

#endif
