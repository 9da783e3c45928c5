// The numbers in a game's memory, for the search. A state reader finds them if it can. Otherwise
// they are the program's global variables, which the harness has found by disassembly.
//
// A reader is slow, so it is only asked where the numbers are. They are then read by address.
// An interpreter's numbers have none, so there the reader is asked each time.
#ifndef VARIABLES_H
#define VARIABLES_H

#include "../display/display.h"

typedef struct variables variables_t;

// `desc` must last as long as the result, which lasts until the host exits. `globals` is as the
// field `variables` in docs/protocol.md. It returns NULL if that is malformed.
variables_t *variables_new(const reader_ops_t *reader, const state_desc_t *desc,
                           const char *globals, pid_t pid);

// Asks the reader again where the numbers behind pointers are, unless the state is too large.
void variables_locate(variables_t *variables, pid_t pid);

void variables_list(variables_t *variables, pid_t pid, number_fn *found, void *user);

#endif
