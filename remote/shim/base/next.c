#include "next.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

static atomic_int lookups;

bool is_looking_up(void) {
    return lookups > 0;
}

void *find_next(const char *name) {
    int before = errno;
    lookups++;
    void *function = dlsym(RTLD_NEXT, name);
    lookups--;
    errno = before;
    return function;
}
