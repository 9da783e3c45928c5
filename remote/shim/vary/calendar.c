#include "calendar.h"

#include "../base/real.h"
#include "../channel.h"
#include "../state/settings.h"

#include <stdlib.h>
#include <time.h>

static _Atomic int64_t shift;

void set_calendar(void) {
    const char *date = getenv("DOUBLETAKE_DATE");
    struct tm start = {.tm_isdst = -1};
    if (date && strptime(date, "%Y-%m-%d %H:%M:%S", &start))
        shift = mktime(&start) * SECOND - (hosted() ? 0 : real_time(CLOCK_REALTIME));
}

int64_t calendar_shift(void) {
    return shift;
}
