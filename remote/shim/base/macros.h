// The macros that hooks are written with, and three small helpers.
#ifndef SHIM_BASE_MACROS_H
#define SHIM_BASE_MACROS_H

#include <errno.h>
#include <stdint.h>

// Marks a hook. All other names are hidden from the game.
#define EXPORT __attribute__((visibility("default")))

// Any other model of thread-local storage may call malloc on first use.
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The call site: where the hook that uses this was called from. It is passed down as `site`.
#define CALLER __builtin_return_address(0)

// On 64 bits, glibc's functions for large files are the plain ones under a second name.
#ifdef __LP64__
#define ALSO_AS(name, function) __asm__(".globl " #name "\n.set " #name ", " #function)
#else
#define ALSO_AS(name, function) _Static_assert(true, "the large-file call is not varied")
#endif

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
