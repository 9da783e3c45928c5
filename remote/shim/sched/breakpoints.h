// Measures code coverage with one-shot breakpoints, as UnTracer does.
//
// At start-up, the first byte of each point that has not been reached yet is replaced by one that
// raises SIGILL. The handler logs the point and puts the byte back, so the code then runs at full
// speed. ../coverage.h describes the log.
#ifndef SHIM_SCHED_BREAKPOINTS_H
#define SHIM_SCHED_BREAKPOINTS_H

#include <stdbool.h>

// Both return whether coverage is measured in this process. The first finds that out, at start-up.
bool find_breakpoints(void);
bool has_breakpoints(void);

// Call it once SIGILL has its handler, and after trap_instructions, which must see unchanged code.
void arm_breakpoints(void);

// For the handler of SIGILL. Returns true if a breakpoint raised it, and the game can go on.
bool handle_breakpoint(void *context);

// Removes the breakpoints of points that other processes have logged. A snapshot does so, or each
// copy that is restored from it would hit them all again.
void disarm_reached(void);

#endif
