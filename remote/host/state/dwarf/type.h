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
    TYPE_VECTOR, // starts with pointers to its first element, and past its last
    TYPE_STRING  // starts with a pointer to its text
} type_kind_t;

typedef struct type type_t;

typedef struct {
    const char *name;
    type_t *type;
    size_t offset;
    unsigned first_bit, bits; // of a bit field; the first is below 8
    Dwarf_Die die;            // that declares it
    const char *owner;        // the base class that it comes from, or NULL
} member_t;

typedef struct {
    const char *name;
    uint64_t value;
} enumerator_t;

// A member that cannot be read.
typedef struct {
    const char *name, *reason;
} unread_t;

struct type {
    type_kind_t kind;
    const char *name; // of a struct, as the source calls it at this use: its typedef, or its tag
    size_t size;
    bool is_char, is_foreign, has_vtable, holds_pointers, holds_unions;
    bool is_raw;         // a plain pointer, which may as well lead to an array
    size_t count;        // of an array's elements
    type_t *element;     // of an array. For a pointer or a vector, ask type_target
    Dwarf_Die target;    // made into a type only when needed: pointers form cycles
    GArray *members;     // member_t, with those of bases and anonymous structs among them
    GArray *unread;      // unread_t, of a struct
    GArray *enumerators; // enumerator_t, of a whole number that is an enum
};

typedef struct {
    program_t *program;
    GHashTable *by_die;
    GPtrArray *all;
    bool reads_foreign_unions; // such as that in a std::optional, which may hold nothing
} types_t;

void types_open(types_t *types, program_t *program);
void types_close(types_t *types);

type_t *type_of(types_t *types, Dwarf_Die *variable);
type_t *type_target(types_t *types, type_t *pointer);
type_t *type_named(types_t *types, const char *name);    // opaque if no struct is called that
type_t *type_of_vtable(types_t *types, uint64_t vtable); // NULL if the class is unknown
const member_t *type_member(const type_t *type, const char *name);
bool is_constant(Dwarf_Die *variable);

#define TYPE_NOT_READ "it is of a type that is not read"

static inline bool is_whole_number(const type_t *type) {
    return type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED;
}

// The value of a member that is a whole number, sign-extended if it is signed.
uint64_t whole_number(const member_t *member, const uint8_t *struct_bytes);

#endif
