// What the debug info of a running program names: its variables, structs and functions.
#ifndef STATE_PROGRAM_H
#define STATE_PROGRAM_H

#include "../reader.h"

#include <elfutils/libdwfl.h>
#include <glib.h>

typedef struct {
    char *name;       // "score", "physics::gravity", or "roll::seed" for a function's static
    const char *file; // of its compilation unit, without folders
    Dwarf_Die die;
    declared_t as;
    uint64_t address;    // 0 for a local that is in no memory
    uint64_t held_value; // of a local that is in a register, or else 0
} variable_t;

typedef struct {
    pid_t pid;
    const debugger_t *debugger; // or NULL
    GElf_Half machine;          // such as EM_X86_64
    size_t pointer_size;
    Dwfl *dwfl;
    char *path;
    GArray *variables;       // variable_t, of the executable and the game's own libraries
    GHashTable *definitions; // a struct's name -> its Dwarf_Die; NULL if it has rivals
    GHashTable *symbols;     // address -> name, as they are asked for
} program_t;

bool program_open(program_t *program, pid_t pid, const debugger_t *debugger, dt_error_t *error);
void program_close(program_t *program);

// `name` may start with a file, as in "enemy.c:count". It may also name a local variable of a
// function that is running, as in "main::game". `found` gets no name.
bool program_find(program_t *program, const char *name, variable_t *found, dt_error_t *error);

const char *program_symbol(program_t *program, uint64_t address); // NULL if there is none

// Each reads from the program's process or a fork of it, and returns false unless it got all.
bool read_memory(const program_t *program, pid_t pid, uint64_t address, void *bytes, size_t size);
bool read_pointer(const program_t *program, pid_t pid, uint64_t address, uint64_t *pointer);

// With -gsplit-dwarf a unit is only a skeleton, and its contents are in a file of their own.
Dwarf_Die contents_of(Dwarf_Die *unit);

// Whether a library or a compilation unit is the game's own, and not the system's or doubletake's.
bool is_own_module(const program_t *program, Dwfl_Module *module);
bool is_own_unit(Dwarf_Die *unit);

const char *declaring_file(Dwarf_Die *die); // NULL if it is not known

// Whether a type or variable was declared by the system or an installed library.
bool is_foreign(Dwarf_Die *die);

void clear_variable(gpointer variable);

static inline bool first_child(Dwarf_Die *parent, Dwarf_Die *child) {
    return dwarf_child(parent, child) == 0;
}

static inline bool next_sibling(Dwarf_Die *die) {
    return dwarf_siblingof(die, die) == 0;
}

// stack.c. The locals of the functions that the main thread is in, as variable_t, outermost first.
// Returns NULL and fills in `error` if the stack cannot be read.
GArray *program_locals(program_t *program, dt_error_t *error);

#endif
