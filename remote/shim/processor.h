// Chance that a game gets straight from an x86-64 processor: see processor.c.
#ifndef PROCESSOR_H
#define PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Makes each such instruction of the game's raise SIGILL. Says whether there is any.
bool trap_processor_chance(void);

// For the handler of SIGILL. Does the work of a trapped instruction; false if this was none.
bool emulate_trapped(void *context);

// ---- x86.c -------------------------------------------------------------------------------------

typedef struct {
    size_t length; // 0 if it is not valid, or longer than its room
    size_t prefixes;
} instruction_t;

instruction_t decode_instruction(const uint8_t *code, size_t room);

#endif
