// What the shim leaves in the game's memory for the host's state readers, at a fixed address. A
// reader needs nothing but the right to read that memory, so it also works while gdb has the game.
#ifndef EXPOSED_H
#define EXPOSED_H

#include <stdint.h>

#define ENV_BLOCKS "DOUBLETAKE_BLOCKS" // if it is set, the heap's blocks are noted

// On x86-64 this lies a terabyte below the libraries, and is the lowest such address that
// ThreadSanitizer leaves to a program.
#define EXPOSED_ADDRESS UINT64_C(0x7E8000000000)
#define EXPOSED_MAGIC UINT64_C(0x656B6174656C6264)

enum {
    EXPOSED_REGISTERS = 16
};

typedef struct {
    uint64_t magic;
    // Where the game last stopped for the host. `pc` is 0 on other processors than x86-64.
    uint64_t pc;
    uint64_t registers[EXPOSED_REGISTERS]; // by DWARF's numbers
    uint64_t regions;                      // the address of the table of blocks, or 0
    uint64_t objects;                      // an interpreter's objects, as objects.h describes them
} exposed_t;

// The table of blocks has the address of a page of notes, or 0, for each region of the address
// space. A page has one note for each place at which a block can begin. A note is 0, or
// BLOCK_FREED, or one more than the size that the game asked for.
typedef uint32_t block_note_t;
#define BLOCK_FREED UINT32_MAX

enum {
    ADDRESS_BITS = 47,
    REGION_BITS = 25,
    BLOCK_ALIGNMENT = 8,
    REGION_COUNT = 1 << (ADDRESS_BITS - REGION_BITS),
    NOTES_A_REGION = (1 << REGION_BITS) / BLOCK_ALIGNMENT
};

#endif
