// Guesses how many elements a pointer leads to, from the names of the members beside it. In
//
//     struct { monster_t *monsters; int monster_count, monster_capacity; }
//
// the guess is `monster_count`. A wrong guess reads memory that is no part of the state, so runs
// are never compared by one.
#ifndef STATE_LENGTH_H
#define STATE_LENGTH_H

#include "type.h"

// `pointer` is a member of `owner`, and points to `element`. With no guess, `length` stays as it
// is.
void guess_length(const type_t *owner, const uint8_t *owner_bytes, const member_t *pointer,
                  const type_t *element, int64_t *length);

#endif
