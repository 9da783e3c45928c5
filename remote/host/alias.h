// LD_PRELOAD and SDL split a path at a space, a colon or a comma, and have no quotes.
#ifndef ALIAS_H
#define ALIAS_H

// A path to the same file that they can take: this one, or else a link in /var/tmp. Free it.
char *plain_path_to(const char *path);

#endif
