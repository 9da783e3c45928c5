// A span is a length of time in nanoseconds, or NEVER. These convert it from and to libc's types.
#ifndef SHIM_BASE_SPANS_H
#define SHIM_BASE_SPANS_H

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

int64_t span_of(const struct timespec *span); // NULL gives NEVER
int64_t span_of_timeval(const struct timeval *span);
struct timespec timespec_of(int64_t span);
struct timeval timeval_of(int64_t span);

#endif
