// The instructions rdrand, rdseed, rdtsc and rdtscp give random numbers and the time with no call
// that we could hook. std::random_device uses them, and is part of the game if libstdc++ is linked
// statically.
//
// So the game's code is searched for them as it starts. In memory, the first byte of each opcode is
// replaced by one that raises SIGILL, and the handler then does the instruction's work. The same
// bytes may also be part of another instruction, so a find counts only if a walk from the start of
// its function arrives at it. The unwind table gives the functions, even in a stripped program.
#ifndef SHIM_SCHED_PROCESSOR_H
#define SHIM_SCHED_PROCESSOR_H

#include <stdbool.h>

// Makes each such instruction of the game's raise SIGILL. Returns whether there is any.
bool trap_instructions(void);

// For the handler of SIGILL. Does the work of a trapped instruction; false if this was none.
bool emulate_trapped(void *context);

#endif
