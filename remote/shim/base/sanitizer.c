#include "sanitizer.h"

#include <stddef.h>

// Defined by each sanitizer that brings its own malloc.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((weak, visibility("default"))) size_t __sanitizer_get_heap_size(void);

bool is_sanitized(void) {
    return __sanitizer_get_heap_size != NULL;
}
