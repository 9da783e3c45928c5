// A hosted game's step begins deep inside a call such as getchar, whose frames the game's next
// calls reuse. So the stack is filled once more as that call returns: see vary/stack.h.
#ifndef SHIM_LIBC_GETCHAR_H
#define SHIM_LIBC_GETCHAR_H

// Fills the stack if a step has begun since the last call, and returns `result`.
int fill_stack_after_key(int result);

#endif
