#include "next.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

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

void *find_beside(const void *site, const char *name) {
    Dl_info caller;
    void *library =
        dladdr(site, &caller) ? dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library ? dlsym(library, name) : NULL;
}
