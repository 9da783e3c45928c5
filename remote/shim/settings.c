#include "vary.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint64_t number_in(const char *variable, uint64_t if_unset) {
    const char *text = getenv(variable);
    uint64_t number = text ? 0 : if_unset;
    // Not strtoull: a sanitizer intercepts that, and may be the caller that is still starting.
    for (; text && *text >= '0' && *text <= '9'; text++)
        number = number * 10 + (uint64_t)(*text - '0');
    return number;
}

// Read at the first call, which other libraries make before our constructor has run.
const settings_t *settings(void) {
    static settings_t values;
    static bool known;
    if (!known && environ) {
        values = (settings_t){.hosted = getenv(ENV_CHANNEL) != NULL,
                              .channel = (int)number_in(ENV_CHANNEL, 0),
                              .seed = number_in(ENV_SEED, 0),
                              .keeper = (pid_t)number_in(ENV_KEEPER, 0),
                              .terminal = number_in(ENV_TERMINAL, 0)};
        known = true;
    }
    return &values;
}

// Before glibc 2.36, dlsym gives a function's oldest version, and these have changed their types.
static const char *version_of(const char *name) {
    if (__GLIBC_PREREQ(2, 36))
        return NULL;
    if (strncmp(name, "pthread_cond_", strlen("pthread_cond_")) == 0)
        return "GLIBC_2.3.2";
    return strstr(name, "affinity") ? "GLIBC_2.3.4" : strstr(name, "nftw") ? "GLIBC_2.3.3" : NULL;
}

static atomic_int lookups;

bool is_looking_up(void) {
    return lookups > 0;
}

void *find_next(const char *name) {
    int before = errno;
    lookups++;
    const char *version = version_of(name);
    void *function = version ? dlvsym(RTLD_NEXT, name, version) : NULL;
    function = function ? function : dlsym(RTLD_NEXT, name);
    lookups--;
    errno = before;
    return function;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' names
// Defined by each sanitizer that brings its own malloc.
__attribute__((weak, visibility("default"))) size_t __sanitizer_get_heap_size(void);

// ASan insists on being the first library, lest another take its calls. We pass them all on.
EXPORT const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
// NOLINTEND(bugprone-reserved-identifier)

bool is_sanitized(void) {
    return __sanitizer_get_heap_size != NULL;
}

__attribute__((constructor)) static void start(void) {
    if (hosted() || setting_of(VARY_BYTES) != UNVARIED)
        hook_stdio();
    if (hosted())
        watch_faults();
}
