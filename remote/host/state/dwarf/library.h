// The types of the standard libraries: libstdc++ and libc++ in library.c, and Rust's in rust.c.
//
// A type is known by its name and by the names of its private members, which also give its layout.
// So it does not matter where the library's headers are, and a game's own `vector` is left alone.
#ifndef STATE_LIBRARY_H
#define STATE_LIBRARY_H

#include "container.h"

// Each fills in `type` and returns true, if it knows that struct.
bool library_type(types_t *types, Dwarf_Die *die, type_t *type);
bool rust_type(types_t *types, Dwarf_Die *die, type_t *type);

bool is_plain_library_struct(Dwarf_Die *die); // such as a pair, which is read like any struct
bool is_rust(Dwarf_Die *die);

// ---- What those two files share ----------------------------------------------------------------

// Finds a member of a struct, or else of its bases and members, and adds its offset to `*offset`.
// `found` may be NULL.
bool find_member(Dwarf_Die *type, const char *name, size_t *offset, Dwarf_Die *found);

// Whether it is an instance of one of the templates in `names`, which spaces separate.
bool is_template(Dwarf_Die *die, const char *names);
Dwarf_Die template_argument(Dwarf_Die *die, unsigned index); // all zeros if it has none

type_t wrapper_type(Dwarf_Die *die, member_t member);
type_t container_type(types_t *types, Dwarf_Die *die, Dwarf_Die element, container_t container);

#endif
