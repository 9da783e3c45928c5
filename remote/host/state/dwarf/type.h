// DWARF's types, boiled down to what it takes to list a value.
#ifndef STATE_TYPE_H
#define STATE_TYPE_H

#include "program.h"

typedef enum {
    TYPE_OPAQUE, // never listed
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_REAL,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_CODE, // what a function pointer points to
    TYPE_POINTER,
    TYPE_CONTAINER // a library's, whose elements lie elsewhere: see container.h
} type_kind_t;

typedef struct type type_t;
typedef struct container container_t;

// Says when a member of a union, a variant or an enum is in use: if a tag has one of some values.
typedef struct {
    ptrdiff_t tag_offset; // from the member's own
    size_t tag_size;
    unsigned first_bit, bits; // if the tag is a bit field
    bool is_negated;          // it is in use for all other values
    unsigned count;
    uint64_t values[];
} guard_t;

typedef struct {
    const char *name;
    type_t *type;
    size_t offset;
    unsigned first_bit, bits; // of a bit field; the first is below 8
    Dwarf_Die die;            // that declares it, unless it is a library's
    const char *owner;        // the base class that it comes from, or NULL
    const guard_t *guard;     // NULL if it is always in use
} member_t;

typedef struct {
    const char *name;
    uint64_t value;
} enumerator_t;

// A member that cannot be read.
typedef struct {
    const char *name, *reason;
} unread_t;

// A base class whose place only an object's vtable tells.
typedef struct {
    type_t *type;
    size_t vtable_offset; // of the pointer to that vtable, in the object
    uint64_t slot;        // how far before the vtable the base's offset lies
} virtual_base_t;

struct type {
    type_kind_t kind;
    const char *name; // of a struct, as the source calls it at this use: its typedef, or its tag
    size_t size, alignment;
    bool is_char, is_foreign, has_vtable, holds_pointers, holds_unions;
    bool is_raw;          // a plain pointer, which may as well lead to an array
    bool is_wrapper;      // a struct that is listed as its one member, or as null without that
    bool has_no_spare;    // an array whose elements all count, even chars after a zero
    size_t count;         // of an array's elements
    type_t *element;      // of an array. For a pointer or a container, ask type_target
    Dwarf_Die target;     // made into a type only when needed: pointers form cycles
    GArray *members;      // member_t, with those of bases and anonymous structs among them
    GArray *unread;       // unread_t, of a struct
    GArray *virtuals;     // virtual_base_t, until classes.h has made members of them
    GArray *alternatives; // member_t: all those of a union, of which `members` has at most one
    GArray *enumerators;  // enumerator_t, of a whole number that is an enum
    const container_t *container;
};

typedef struct {
    program_t *program;
    GHashTable *by_die, *by_vtable;
    GPtrArray *all;            // type_t
    GPtrArray *parts;          // guards, containers and names
    bool reads_foreign_unions; // such as that in a lock, which are mostly no state
} types_t;

void types_open(types_t *types, program_t *program);
void types_close(types_t *types);

type_t *type_of(types_t *types, Dwarf_Die *variable);
type_t *type_from(types_t *types, Dwarf_Die *die); // opaque for NULL or all zeros
type_t *type_target(types_t *types, type_t *pointer);
type_t *type_named(types_t *types, const char *name); // opaque unless one struct is called that
const member_t *type_member(const type_t *type, const char *name);
const char *enumerator_name(const type_t *type, uint64_t value); // NULL if it has none
bool is_constant(Dwarf_Die *variable);

#define TYPE_NOT_READ "it is of a type that is not read"

static inline bool is_whole_number(const type_t *type) {
    return type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED;
}

static inline size_t size_of_value(const member_t *value) {
    return value->bits ? (value->first_bit + value->bits + 7) / 8 : value->type->size;
}

// The value of a member that is a whole number, sign-extended if it is signed.
uint64_t whole_number(const member_t *member, const uint8_t *struct_bytes);

bool passes_guard(const member_t *member, const uint8_t *struct_bytes);

static inline bool is_in_use(const member_t *member, const uint8_t *struct_bytes) {
    return !member->guard || passes_guard(member, struct_bytes);
}

// ---- For the files that make types: classes.c, library.c, rust.c and unions.c -----------------

Dwarf_Die type_die(Dwarf_Die *die); // all zeros for void
Dwarf_Word number_of(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise);

type_t *keep_type(types_t *types, type_t type);
void *keep_part(types_t *types, void *allocated); // it is freed with the types
type_t new_struct(Dwarf_Die *die);
type_t pointer_type(const types_t *types, Dwarf_Die target);
member_t describe_member(types_t *types, Dwarf_Die *die);
void add_member(type_t *type, member_t member);
void add_unread(type_t *type, const char *name, const char *reason);

// Makes `member` depend on `tag`, a member of the same struct. `values` holds uint64_t.
void guard_member(types_t *types, member_t *member, const member_t *tag, const GArray *values,
                  bool is_negated);

#endif
