#include "host.h"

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
