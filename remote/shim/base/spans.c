#include "spans.h"

#include "../channel.h"

// 64 bits hold 292 years of nanoseconds, so a date plus a century does not overflow.
#define LONGEST_SPAN_SECONDS (INT64_C(100) * 365 * 86400)

int64_t span_of(const struct timespec *span) {
    if (!span || span->tv_sec > LONGEST_SPAN_SECONDS)
        return NEVER;
    return span->tv_sec * SECOND + span->tv_nsec;
}

int64_t span_of_timeval(const struct timeval *span) {
    return span ? span_of(&(struct timespec){span->tv_sec, span->tv_usec * MICROSECOND}) : NEVER;
}

struct timespec timespec_of(int64_t span) {
    return (struct timespec){span / SECOND, span % SECOND};
}

struct timeval timeval_of(int64_t span) {
    return (struct timeval){span / SECOND, span % SECOND / MICROSECOND};
}
