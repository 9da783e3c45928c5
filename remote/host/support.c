#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("doubletake-host: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(EXIT_CANNOT_DRIVE);
}

int must(int result, const char *action) {
    if (result < 0)
        give_up("cannot %s: %s", action, strerror(errno));
    return result;
}

void *allocate(size_t size) {
    void *block = calloc(1, size);
    if (!block)
        give_up("out of memory");
    return block;
}

void *resize_array(void *array, size_t count, size_t element_size) {
    void *resized = reallocarray(array, count, element_size);
    if (!resized)
        give_up("out of memory");
    return resized;
}

uint64_t parse_number(const char *text, const char *what) {
    errno = 0;
    uint64_t number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno)
        give_up("'%s' is not a %s; give a whole number below 2^64", text, what);
    return number;
}
