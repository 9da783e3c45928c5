// The reader called "auto", which the host takes unless it is told another. It passes each call on
// to the reader that suits the game's process. That is known only once the game waits, since a
// script may start it.
#ifndef STATE_CHOICE_H
#define STATE_CHOICE_H

#include "reader.h"

// Whether the program itself is Python, Lua or LÖVE. A compiled game that embeds one is not.
bool runs_interpreter(pid_t pid);

#endif
