// Walks through every function, instruction by instruction, and notes what each address is.
//
// Compilers put no data into x86-64 functions, but assembly code may, and a breakpoint there would
// change what the game computes. So a function is "irregular" if the walk does not come out at its
// end, if a jump leads into the middle of one of its instructions, or if any instruction takes an
// address inside it for data. The walk's findings are not trusted in such a function.
#ifndef POINTS_DISASSEMBLY_H
#define POINTS_DISASSEMBLY_H

#include "binary.h"
#include "variables.h"

typedef enum {
    MARK_INSTRUCTION = 1, // one starts here
    MARK_TARGET = 2,      // a jump leads here, or a conditional one falls through to here
    MARK_AFTER_END = 4,   // the first instruction after a jump or a return, but for padding
    MARK_DATA = 8         // an instruction reads this address, or takes it as a value
} mark_t;

typedef struct {
    uint8_t *marks; // for each byte of the function, a set of mark_t
    bool is_irregular;
    bool has_computed_jump; // as a switch has
} listing_t;

// Returns a listing for each function of the binary, and adds the variables that they use.
listing_t *disassemble(const binary_t *binary, variables_t *variables);

#endif
