// DOUBLETAKE_DATE="2031-05-04 03:00:00" starts the calendar at that local time.
#ifndef SHIM_VARY_CALENDAR_H
#define SHIM_VARY_CALENDAR_H

#include <stdint.h>

// For start-up. It cannot wait for the first reading of a clock, since mktime allocates, and an
// allocator may read the clock.
void set_calendar(void);

// What the date adds to virtual time in a hosted game, and to the real calendar in any other. It
// is 0 if no date is set.
int64_t calendar_shift(void);

#endif
