// Whether the game was built with a sanitizer, whose heap and crash reports we leave alone.
#ifndef SHIM_BASE_SANITIZER_H
#define SHIM_BASE_SANITIZER_H

#include <stdbool.h>

bool is_sanitized(void);

#endif
