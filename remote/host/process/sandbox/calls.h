// The supervisor sees some of the game's system calls before the kernel does, by seccomp's user
// notification. It provides what the call needs, harmlessly, or reports a refusal (refusals.h).
//
//     writing to a folder      the folder becomes private first            writes.h
//     a socket                 it belongs to a private network             network.h
//     running a program        allowed, but not in mid-play if unconfined
//
// The arguments are read from the game's memory, which a hostile game could change meanwhile. So
// the mounts, and not these checks, are what protects the user's files.
#ifndef CALLS_H
#define CALLS_H

#include "options.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/types.h>

// For the process that is about to become the game, and all that it starts. `supervisor` is a
// socket.
void watch_calls(const sandbox_options_t *options, int supervisor);

// The rest is for the supervisor.

// Returns the descriptor on which calls arrive, or -1 if this system cannot pass them on.
int receive_listener(const sandbox_options_t *options, int game);

// Answers one call, or sets the descriptor to -1 once the game is gone. `needs_end_of_step` may be
// NULL. It is set before the game goes on, if there has been a refusal or a program has started.
void serve_call(struct pollfd *listener, atomic_bool *needs_end_of_step);

// The last program that the game has started in this step of its play, or 0.
pid_t started_program(void);
void report_started_program(void); // reports that the game is still waiting for it
void forget_started_program(void);

#endif
