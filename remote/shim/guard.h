// The processes that a hosted game starts in mid-play.
#ifndef GUARD_H
#define GUARD_H

#include <stdbool.h>

// Whether this process is a fork of the playing game's, or a side program such as a shell.
bool is_side_process(void);

// For a game that is about to sleep. Its sleep takes no real time, so one that polls for the end of
// a child would run out of patience while the child has hardly begun.
void let_children_settle(void);

#endif
