#include "real.h"

#include "../channel.h"
#include "next.h"

#include <unistd.h>

pid_t real_pid(void) {
    return NEXT(getpid)();
}

int64_t real_time(clockid_t clock) {
    struct timespec time = {0};
    NEXT(clock_gettime)(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

void real_close(int descriptor) {
    NEXT(close)(descriptor);
}
