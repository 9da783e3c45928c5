#include "refusals.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool stands;

void report_refusal(const char *format, ...) {
    if (stands)
        return;
    stands = true;
    char text[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "doubletake-sandbox: %s\n", text);
}

bool has_refusal(void) {
    return stands;
}

void withdraw_refusal(void) {
    if (stands)
        dprintf(STDERR_FILENO, "doubletake-sandbox: the game played on\n");
    stands = false;
}
