// Tells the host of a crash, which a game's own handler or its launcher would pass off as an exit.
// The same handler runs the instructions that processor.h traps, and logs the hits of
// breakpoints.h. Only the latter applies to a game that is not hosted.
#ifndef SHIM_SCHED_FAULTS_H
#define SHIM_SCHED_FAULTS_H

void watch_faults(void);

#endif
