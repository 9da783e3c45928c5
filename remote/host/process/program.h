// Finding the game's program, and telling whether the shim can get into it.
#ifndef PROGRAM_H
#define PROGRAM_H

// Root's PATH lacks the folders for games, and some games look for themselves on it.
void add_games_to_path(void);

char *find_program(const char *name, const char *folder); // returns an absolute path

// The file `name` in the lib/ beside our own folder, by a path that LD_PRELOAD can take.
char *find_shim(const char *name, const char *make_goal);

// Gives up if the loader would not preload the shim into the file at `path`.
void check_preloadable(const char *path, const char *name);

#endif
