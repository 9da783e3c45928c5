// Where games are kept unless the player says otherwise: $XDG_STATE_HOME/comedown, by default
// ~/.local/state/comedown. Each call returns a path that the caller frees, or NULL and a problem.
#ifndef COMEDOWN_STORE_PATHS_H
#define COMEDOWN_STORE_PATHS_H

#include "store/problem.h"

// Creates an empty file for a new replay, named by the time, and makes it the last game.
char *paths_new_replay(problem_t *problem);

// The replay that paths_new_replay made last: replays/last.replay, a symbolic link.
char *paths_last_replay(problem_t *problem);

// The menu's save. Its folder is created; the file may not exist.
char *paths_default_save(problem_t *problem);

#endif
