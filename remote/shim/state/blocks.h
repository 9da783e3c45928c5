// Notes the size of each block of the heap, and whether it is freed, if a state reader has asked
// for that. The notes lie apart from the blocks, so no address changes. ../exposed.h has their
// layout.
#ifndef SHIM_STATE_BLOCKS_H
#define SHIM_STATE_BLOCKS_H

#include <stddef.h>

void *note_taken(void *block, size_t size); // returns the block, which may be NULL
void note_freed(const void *block);

#endif
