#include "doubletake.h"

#include <stdarg.h>
#include <stdio.h>

bool dt_fail(dt_error_t *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        // NOLINTNEXTLINE(clang-analyzer-valist.*): clang-tidy 14 misses va_start in a batch.
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}
