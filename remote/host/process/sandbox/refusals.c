#include "refusals.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool is_reported;

void report_refusal(const char *format, ...) {
    if (is_reported)
        return;
    is_reported = true;
    char text[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "doubletake-sandbox: %s\n", text);
}

bool has_refusal(void) {
    return is_reported;
}

void withdraw_refusal(void) {
    if (is_reported)
        dprintf(STDERR_FILENO, "doubletake-sandbox: the game played on\n");
    is_reported = false;
}
