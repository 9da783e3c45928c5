// The table of a game's numbers, from its screen and from its memory. It reports only changes.
#ifndef NUMBERS_H
#define NUMBERS_H

#include "../../library/buffer.h"

#include <glib.h>

typedef struct numbers numbers_t;

numbers_t *numbers_new(void); // it lasts until the host exits

// Notes a value for the next report. A number that gets none by then is reported as absent.
void numbers_set(void *self, GQuark name, double value);

// Appends ",KEY,VALUE" for each number that has changed since the last report. KEY is the name the
// first time. From then on it is an index, which counts the names in the order of their reports.
// VALUE is null for a number that has gone.
void numbers_report(numbers_t *numbers, dt_buffer_t *out);

bool numbers_mute(numbers_t *numbers, unsigned index); // false if there is none with that index

#endif
