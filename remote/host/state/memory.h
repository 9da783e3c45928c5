// Reads the memory of a game that stands still, and what the shim has left there for readers.
#ifndef STATE_MEMORY_H
#define STATE_MEMORY_H

#include "../../shim/exposed.h"
#include "reader.h"

typedef struct memory memory_t;

typedef struct {
    enum {
        BLOCK_UNKNOWN, // no block of the heap is known to begin there
        BLOCK_LIVE,
        BLOCK_GONE
    } status;
    size_t size; // that the game asked for
} block_t;

memory_t *memory_new(const debugger_t *debugger); // the debugger may be NULL
void memory_destroy(memory_t *memory);

// Begins a look at a process. Until the next, a page that has been read is not read again.
void memory_look_at(memory_t *memory, pid_t pid);

bool memory_read(memory_t *memory, uint64_t address, void *bytes, size_t size); // all, or false

const exposed_t *memory_exposed(memory_t *memory); // all zeros if the game has no shim
block_t memory_block_at(memory_t *memory, uint64_t address);

#endif
