// What ncurses's terminfo database knows about the terminal. The game draws with these
// capabilities instead of curses windows, which cannot show true colour under the TERM values
// that most true-colour terminals set.
#ifndef COMEDOWN_FRONTENDS_TERMINAL_TERMINFO_H
#define COMEDOWN_FRONTENDS_TERMINAL_TERMINFO_H

#include <stdio.h>

#include "ui/backend.h"

// Fails unless $TERM names a terminal that can place its cursor.
bool terminfo_open(backend_error_t *error);
void terminfo_close(void);

// Whether $TERM starts with `family`.
bool terminfo_is(const char *family);

// Each takes a capability's short name, and gives NULL, -1 or false if the terminal lacks it.
const char *terminfo_string(const char *name);
int terminfo_number(const char *name);
bool terminfo_flag(const char *name);

// Each writes nothing if the terminal lacks the capability.
void terminfo_put(FILE *out, const char *name);
void terminfo_put_colour(FILE *out, const char *name, int colour);
void terminfo_put_move(FILE *out, int x, int y);

#endif
