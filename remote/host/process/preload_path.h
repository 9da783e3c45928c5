// LD_PRELOAD and SDL split a path at a space, a colon or a comma, and have no quotes.
#ifndef PRELOAD_PATH_H
#define PRELOAD_PATH_H

// A path to the same file that they can take: this one, or else a link in /var/tmp. Free it.
char *preload_path_to(const char *path);

#endif
