// Types in which only one of several members is in use: C's unions, and Rust's enums.
#ifndef STATE_UNIONS_H
#define STATE_UNIONS_H

#include "type.h"

// Nothing in a union says which member is in use. This leaves only its largest, which shows the
// most. If that could show an address as a number, the union becomes opaque.
void choose_from_union(type_t *type);

// `members` are all those of a struct. If that of this index is a union, and an enum beside it has
// a name for each of its members, as SHAPE_CIRCLE is for `circle`, it adds those to `type`.
bool add_tagged_union(types_t *types, type_t *type, const GArray *members, guint index);

void add_variants(types_t *types, type_t *type, Dwarf_Die *variant_part);

#endif
