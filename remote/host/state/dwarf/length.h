// Says how many elements a plain pointer leads to, if `arrays` does not. In
//
//     struct { monster_t *monsters; int monster_count, monster_capacity; }
//
// the size of the block says how many there is room for, and `monster_count` how many are in use.
#ifndef STATE_LENGTH_H
#define STATE_LENGTH_H

#include "type.h"

// It is 0 unless a block of the heap is known to begin there.
uint64_t allocated_length(const program_t *program, uint64_t address, const type_t *element);

// Guesses by the names. `pointer` is a member of `owner`. Returns NULL if no other seems to count
// it.
const member_t *counter_of(const type_t *owner, const member_t *pointer, const type_t *element);

// Splits "monster_count" and "monsterCount" alike, into lower case.
char **words_of(const char *name);

#endif
