// Whether a path of `ignore` or `arrays` can match anything at all. A misspelt one must not pass.
//
// The objects that it is meant for may not exist yet, so this goes by the types alone.
#ifndef STATE_PATTERN_H
#define STATE_PATTERN_H

#include "root.h"

// With a `counter`, the pattern must match a pointer that has a whole number of that name beside
// it, or any pointer if the counter is "".
bool pattern_can_match(types_t *types, const GArray *roots, const char *pattern,
                       const char *counter);

#endif
