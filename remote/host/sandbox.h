// What the game can reach. It reads all that the user can, but its writes go to the private
// folders of areas.h, which end with the sandbox. calls.h adds what the game turns out to need.
#ifndef SANDBOX_H
#define SANDBOX_H

#include "host.h"

#include <sys/types.h>

// Starts the keeper, in new namespaces unless the game is unconfined. Returns as fork does.
pid_t fork_into_sandbox(const options_t *options);

// For the keeper of a hosted game. Returns the game's home. `program` is an absolute path.
const char *furnish_sandbox(const options_t *options, const char *program, int terminal);
void clear_sandbox(void);

// For a ported game, which keeps its user, its devices, its network and its process ids. The
// keeper's parent maps the user, the keeper furnishes the sandbox, and the parent then joins it.
void map_user_of(pid_t keeper);
void furnish_ported_sandbox(const options_t *options);
void join_sandbox(pid_t keeper);

#endif
