#include "store/problem.h"

#include <stdarg.h>
#include <stdio.h>

#include "store/text.h"

bool problem_set(problem_t *problem, status_t status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    text_make_printable(problem->text); // it may quote a file, and goes to a terminal
    problem->status = status;
    return false;
}
