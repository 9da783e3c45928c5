// The sandbox keeps a bot that presses every key from harming the user's files or reaching the
// network. The game reads all that the user can, but its writes go to private copies, which end
// with the sandbox. It is no defence against a hostile program.
//
// It is built in two stages. Before the game starts, this file makes new namespaces, mounts every
// file read-only, and adds the folders that most games write to (areas.h). While the game runs,
// seccomp passes some of its system calls to the supervisor first (calls.h). The supervisor then
// provides what the call needs: another private folder (writes.h), or a socket in a private network
// (network.h). If it cannot, it tells the harness (refusals.h), so that the game is not blamed.
//
// Ported games use this folder too, through ported/main.c. That program must build with `cc` alone,
// since a game in Python needs nothing else. So use only the C library here, and no GLib.
#ifndef SANDBOX_H
#define SANDBOX_H

#include "options.h"

#include <sys/types.h>

// Starts the supervisor, in new namespaces unless the game is unconfined. Returns as fork does.
pid_t fork_into_sandbox(const sandbox_options_t *options);

// For the supervisor of a hosted game. Returns the game's home. `program` is an absolute path.
const char *set_up_sandbox(const sandbox_options_t *options, const char *program, int terminal);
void clear_sandbox(void);

// For a ported game, which keeps its user, its devices, its network and its process ids. The
// supervisor's parent maps the user, the supervisor sets up the sandbox, and the parent then joins
// it.
void map_user_of(pid_t supervisor);
void set_up_ported_sandbox(const sandbox_options_t *options);
void join_sandbox(pid_t supervisor);

#endif
