// A program or a library on disk. All addresses are those that the linker gave it.
#ifndef POINTS_BINARY_H
#define POINTS_BINARY_H

#include <elfutils/libdwfl.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t start, end;
} range_t;

typedef struct {
    range_t range;
    const uint8_t *code;
    const char *name; // NULL if it has no symbol
} function_t;

typedef struct {
    Dwfl_Module *module;
    Elf *elf;
    const char *name;  // of its file, without the folder
    uint64_t base;     // where its first mapping starts
    bool is_fixed;     // it is not position-independent, so its code holds absolute addresses
    GArray *data;      // of range_t: .data and .bss
    GArray *functions; // of function_t, in rising order and never overlapping

    // The name by which other files ask for this library, or NULL, and those that it asks for.
    const char *soname;
    GPtrArray *needed;
} binary_t;

// Gives up unless the file holds x86-64 code. It stays open until the program ends.
binary_t binary_open(const char *path);

// The index of the function that holds the address, or -1.
int function_at(const binary_t *binary, uint64_t address);

static inline bool holds(range_t range, uint64_t address) {
    return address >= range.start && address < range.end;
}

#endif
