// Tells the harness whether a game starts threads of its own: the first one creates the file that
// DOUBLETAKE_CENSUS names. Only such a game can blame threads for frames that do not repeat.
#ifndef SHIM_SCHED_CENSUS_H
#define SHIM_SCHED_CENSUS_H

// For a thread that the code at `site` is about to start with that argument.
void count_thread(const void *site, void *argument);

#endif
