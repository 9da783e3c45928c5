// What the debug info of a running program names: its variables, structs and functions.
#ifndef STATE_PROGRAM_H
#define STATE_PROGRAM_H

#include "../memory.h"

#include <elfutils/libdwfl.h>
#include <glib.h>

typedef struct {
    const char *name; // "score", "physics::gravity", or "roll::seed" for a static or a local
    const char *file; // of its compilation unit, without folders
    Dwarf_Die die;
    declared_t as;
    Dwarf_Addr bias;  // of its module
    uint64_t address; // 0 for a local, and for a variable that the optimiser has taken apart
} variable_t;

typedef struct call_stack call_stack_t;

typedef struct {
    pid_t pid;                  // in which it was opened
    const debugger_t *debugger; // or NULL
    memory_t *memory;
    call_stack_t *stack;
    GElf_Half machine; // such as EM_X86_64
    size_t pointer_size;
    Dwfl *dwfl;
    char *path;
    GStringChunk *names;
    GArray *variables;       // variable_t, of the executable and the game's own libraries
    GHashTable *definitions; // a struct's name -> a GArray of Dwarf_Die, one for each size
    GHashTable *symbols;     // address -> name, as they are asked for
} program_t;

bool program_open(program_t *program, pid_t pid, const debugger_t *debugger, dt_error_t *error);
void program_close(program_t *program);

// Begins a look at the program's process, or at a fork of it.
void program_look_at(program_t *program, pid_t pid);

// `name` may start with a file, as in "enemy.c:count". It may also name a function's local
// variable, as in "main::game".
bool program_find(program_t *program, const char *name, variable_t *found, dt_error_t *error);

const char *program_symbol(program_t *program, uint64_t address); // NULL if there is none

bool read_pointer(const program_t *program, uint64_t address, uint64_t *pointer);
uint64_t pointer_in(const program_t *program, const uint8_t *bytes); // in a copy of its memory

// With -gsplit-dwarf a unit is only a skeleton, and its contents are in a file of their own.
Dwarf_Die contents_of(Dwarf_Die *unit);

// Whether a library or a compilation unit is the game's own, and not the system's or doubletake's.
bool is_own_module(const program_t *program, Dwfl_Module *module);
bool is_own_unit(Dwarf_Die *unit);

GPtrArray *own_modules(const program_t *program); // Dwfl_Module, with the executable first

const char *declaring_file(Dwarf_Die *die); // NULL if it is not known

// Whether a source file, or a type or variable, is the system's or an installed library's.
bool is_foreign_source(const char *path);
bool is_foreign(Dwarf_Die *die);

static inline bool first_child(Dwarf_Die *parent, Dwarf_Die *child) {
    return dwarf_child(parent, child) == 0;
}

static inline bool next_sibling(Dwarf_Die *die) {
    return dwarf_siblingof(die, die) == 0;
}

#endif
