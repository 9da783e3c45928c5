#include "shim.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static uint64_t number_in(const char *variable) {
    const char *text = getenv(variable);
    uint64_t number = 0;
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
                              .channel = (int)number_in(ENV_CHANNEL),
                              .seed = number_in(ENV_SEED),
                              .keeper = (pid_t)number_in(ENV_KEEPER),
                              .terminal = number_in(ENV_TERMINAL)};
        known = true;
    }
    return &values;
}

void *find_next(const char *name) {
    int before = errno;
    void *function = dlsym(RTLD_NEXT, name);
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
    if (hosted()) {
        hook_stdio();
        watch_faults();
    }
}
