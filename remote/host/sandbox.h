// What the game can reach. It reads all that the user can, but writes only to private folders,
// which live in memory and go when the keeper does.
#ifndef SANDBOX_H
#define SANDBOX_H

#include "host.h"

#include <sys/types.h>

pid_t fork_into_sandbox(const options_t *options);

// The rest is for that child.

// Returns the game's home. `program` is an absolute path.
const char *furnish_sandbox(const options_t *options, const char *program, int terminal);
void clear_sandbox(void);

// Both set errno on failure.
bool save_folders(int slot);
bool restore_folders(int slot);

void cut_off_network(void); // for this process and all that it starts

#endif
