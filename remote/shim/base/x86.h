// The length of an x86-64 instruction, which is all that it takes to walk through a function.
// A disassembler would be one more library in the game's process.
#ifndef SHIM_BASE_X86_H
#define SHIM_BASE_X86_H

#include <stddef.h>
#include <stdint.h>

enum {
    // This opcode is not valid in 64 bits, so it raises SIGILL. diagnosis/probes/in_gdb.py knows
    // it.
    X86_TRAP = 0x06
};

typedef struct {
    size_t length; // 0 if it is not valid, or longer than `room`
    size_t prefixes;
} instruction_t;

instruction_t decode_instruction(const uint8_t *code, size_t room);

#endif
