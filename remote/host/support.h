// Errors and memory, for all parts of the host. It uses only the C library, because the sandbox
// program for ported games shares it.
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    EXIT_CANNOT_DRIVE = 125 // as env and timeout exit when the fault is theirs, not the command's
};

// Says why the game cannot be driven, and what to do about it.
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

// For a call that has no reason to fail. Returns its result.
int must(int result, const char *action);

// Each gives up if memory has run out.
void *allocate(size_t size); // zeroed
void *resize_array(void *array, size_t count, size_t element_size);

// Gives up unless `text` is a whole number. `what` names it in the message, as in "seed".
uint64_t parse_number(const char *text, const char *what);

#endif
