// Calling past the shim's own hooks.
#ifndef SHIM_BASE_NEXT_H
#define SHIM_BASE_NEXT_H

#include <stdbool.h>

// The function that the game would have called without us: libc's, jemalloc's or a sanitizer's.
#define NEXT(function)                                                                             \
    __extension__({                                                                                \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = find_next(#function);                                                          \
        (__typeof__(&(function)))found;                                                            \
    })

void *find_next(const char *name);

// An interpreter loads a library privately, where only the caller's own library can find it.
void *find_beside(const void *site, const char *name);

// Whether some thread is in find_next, where the loader's lock may block it for a moment.
bool is_looking_up(void);

#endif
