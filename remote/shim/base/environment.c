#include "environment.h"

#include <stdlib.h>

uint64_t number_in(const char *variable, uint64_t if_unset) {
    const char *text = getenv(variable);
    uint64_t number = text ? 0 : if_unset;
    // Not strtoull: a sanitizer intercepts that, and may be the caller that is still starting.
    for (; text && *text >= '0' && *text <= '9'; text++)
        number = number * 10 + (uint64_t)(*text - '0');
    return number;
}
