// Some variations start afresh with each step, so that one step's calls do not affect the next's.
#ifndef SHIM_VARY_RESTART_H
#define SHIM_VARY_RESTART_H

// For when the game is about to get its next input.
void restart_variations(void);

#endif
