// What the debug info of a running program names: its variables, structs and functions.
#ifndef STATE_PROGRAM_H
#define STATE_PROGRAM_H

#include "doubletake.h"

#include <elfutils/libdwfl.h>
#include <glib.h>

typedef struct {
    char *name;       // "score", "physics::gravity", or "roll::seed" for a function's static
    const char *file; // of its compilation unit, without folders
    Dwarf_Die die;
    uint64_t address;
} variable_t;

typedef struct {
    pid_t pid;
    Dwfl *dwfl;
    char *path;
    GArray *variables;       // variable_t, of the executable and the game's own libraries
    GHashTable *definitions; // a struct's name -> its Dwarf_Die; NULL if it has rivals
    GHashTable *symbols;     // address -> name, as they are asked for
} program_t;

bool program_open(program_t *program, pid_t pid, dt_error_t *error);
void program_close(program_t *program);

// `name` may start with a file, as in "enemy.c:count". It may also name a local variable of a
// function that is running, as in "main::game". Only `die` and `address` are filled in.
bool program_find(program_t *program, const char *name, variable_t *found, dt_error_t *error);

const char *program_symbol(program_t *program, uint64_t address); // NULL if there is none

// Whether a type or variable was declared by the system or an installed library.
bool is_foreign(Dwarf_Die *die);

static inline bool first_child(Dwarf_Die *parent, Dwarf_Die *child) {
    return dwarf_child(parent, child) == 0;
}

static inline bool next_sibling(Dwarf_Die *die) {
    return dwarf_siblingof(die, die) == 0;
}

// stack.c. Leaves `error` as it is if no such function is running.
bool program_find_local(program_t *program, const char *function, const char *name,
                        variable_t *found, dt_error_t *error);

#endif
