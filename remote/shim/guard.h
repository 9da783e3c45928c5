// The processes that a hosted game starts in mid-play.
#ifndef GUARD_H
#define GUARD_H

#include <stdbool.h>

// Whether this process is a fork of the playing game's, or a side program such as a shell.
bool is_side_process(void);

#endif
