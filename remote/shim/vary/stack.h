// What uninitialised locals hold. With DOUBLETAKE_STACK, the stack below the game's frames is
// filled with one byte as each step begins, in place of what earlier calls left there.
#ifndef SHIM_VARY_STACK_H
#define SHIM_VARY_STACK_H

#include <stddef.h>

// For a thread that has just begun, and has a stack of that size. Requests its first fill.
void note_stack(size_t size);

void request_stack_fill(void);

// Fills the stack below the caller, if this thread has requested that. It returns `result`, so that
// a hook can end with a tail call, which fills the hook's own frame too.
int fill_stack(int result);

void fill_main_stack(void);

#endif
