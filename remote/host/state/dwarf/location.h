// Where a variable's bytes are. DWARF says so by a small program, and an optimiser may scatter one
// variable over memory, registers and values that are worked out.
#ifndef STATE_LOCATION_H
#define STATE_LOCATION_H

#include "program.h"

enum {
    REGISTER_COUNT = 32, // no processor of ours needs more
    MAX_PIECES = 64
};

// A function that is running.
typedef struct {
    Dwarf_Addr pc;
    Dwarf_Word registers[REGISTER_COUNT]; // by DWARF's numbers
    uint32_t known;                       // has a bit for each of them that is not lost
    uint64_t frame_address;               // DWARF's CFA: the stack pointer just before its call
    uint64_t base;                        // its frame base, or 0
} frame_t;

typedef struct {
    enum {
        PIECE_LOST,
        PIECE_IN_MEMORY,
        PIECE_VALUE
    } kind;
    uint64_t number; // an address, or the value
    size_t size;     // SIZE_MAX if it is the whole variable
} piece_t;

typedef struct {
    piece_t pieces[MAX_PIECES];
    unsigned count;
    bool uses_registers;
} location_t;

// Whether a variable needs no frame. If it lies in one piece, that is its address, and else 0.
bool is_static(Dwarf_Die *variable, Dwarf_Addr bias, uint64_t *address);

// `attribute` is DW_AT_location or DW_AT_frame_base. `frame` is NULL for a static variable.
void locate_in(const program_t *program, Dwarf_Die *die, unsigned attribute, Dwarf_Addr bias,
               const frame_t *frame, location_t *location);

// Copies some of a variable's bytes, with zeros for those that are lost. False if all are.
bool location_read(const program_t *program, const location_t *location, size_t offset, size_t size,
                   uint8_t *bytes);

uint64_t location_address(const location_t *location, size_t offset, size_t size); // or 0

#endif
