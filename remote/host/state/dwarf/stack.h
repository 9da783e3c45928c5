// The local variables of the functions that the waiting thread is in. Many games keep their state
// in `main`, or in a function that a menu calls.
#ifndef STATE_STACK_H
#define STATE_STACK_H

#include "location.h"

call_stack_t *stack_new(void);
void stack_destroy(call_stack_t *stack);
void stack_doubt(call_stack_t *stack); // the game has run since the last look

// Returns the game's own, as variable_t, outermost first. The caller frees the array.
GArray *stack_locals(program_t *program);

// Finds the declaration of "FUNCTION::NAME", whether or not that function is running.
bool stack_find(program_t *program, const char *name, variable_t *found);

// Says where any variable is now. That is nowhere for a local whose function is not running.
void locate_variable(program_t *program, const variable_t *variable, location_t *location);

#endif
