// A quick test for text that may tell of a failure, such as a stack trace. The shim and the host
// pass on only such text, and the harness judges it: see drivers/endings.py.
#ifndef COMPLAINTS_H
#define COMPLAINTS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum {
    LOGGED_BYTES = 4096 // the most text that follows a NEWS_LOGGED in its packet
};

static inline bool may_be_complaint(const char *text, size_t size) {
    static const char *const signs[] = {
        "raceback", "xception", "Error", " error",   "ERROR",  " failed", "panic",
        "\tat ",    ".lua:",    ".rb:",  "anitizer", " line ", "trace:"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (memmem(text, size, signs[i], strlen(signs[i])))
            return true;
    return false;
}

#endif
