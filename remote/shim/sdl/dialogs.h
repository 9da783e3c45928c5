// SDL's dialogs, which would wait for a person: message boxes, and the prompt of a failed
// assertion.
//
// A failure is printed in words that the harness knows. The game then aborts, so that a debugger
// finds the line.
#ifndef SHIM_SDL_DIALOGS_H
#define SHIM_SDL_DIALOGS_H

#include "library.h"

extern hook_t dialog_hooks[];

#endif
