// The real versions of calls that the shim hooks, and often needs for itself.
#ifndef SHIM_BASE_REAL_H
#define SHIM_BASE_REAL_H

#include <stdint.h>
#include <sys/types.h>
#include <time.h>

pid_t real_pid(void);
int64_t real_time(clockid_t clock); // in nanoseconds

// For the descriptors that the shim itself has opened.
void real_close(int descriptor);

#endif
