// Why a file could not be used, in words for the player.
#ifndef COMEDOWN_STORE_PROBLEM_H
#define COMEDOWN_STORE_PROBLEM_H

#include <stdbool.h>

// These are the game's exit codes too.
typedef enum {
    STATUS_OK = 0,
    STATUS_DESYNC = 1,
    STATUS_UNREADABLE = 2,   // or unwritable
    STATUS_INCOMPATIBLE = 3, // other rules, or a newer version
} status_t;

typedef struct {
    status_t status;
    char text[1024]; // one line: place, cause and remedy; free of control characters
} problem_t;

// Fills in the problem and returns false, for `return problem_set(...)`.
__attribute__((format(printf, 3, 4))) bool problem_set(problem_t *problem, status_t status,
                                                       const char *format, ...);

#endif
