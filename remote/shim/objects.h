// The copy of an interpreter's objects that the shim makes for the host, and the host's request.
//
// The request is a text with one field on each line. The shim copies at least those variables that
// the fields begin with, and all that they lead to. It copies them in any order, and leaves it to
// the host to put them in an order that depends on no address.
#ifndef OBJECTS_H
#define OBJECTS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define ALL_GLOBALS "auto"
#define ALL_LOCALS "auto:locals"

enum {
    LONGEST_REQUEST = 1 << 16
};

typedef enum {
    COPIED_NOTHING, // None or nil
    COPIED_FLAG,
    COPIED_WHOLE,
    COPIED_REAL,
    COPIED_OBJECT,
    // The rest lie among the texts, each with a zero byte after it.
    COPIED_TEXT,
    COPIED_BYTES,
    COPIED_WORD,   // it stands for a function, a member of an enum or a generator's state
    COPIED_UNREAD, // the name of a type that cannot be read
    COPIED_NAME    // a key that is spelled after a dot
} copied_kind_t;

typedef struct {
    uint32_t kind;
    uint32_t size; // of a text
    union {
        int64_t whole;
        double real;
        uint64_t index; // of an object, or of a text's first byte
    };
} copied_t;

typedef struct {
    copied_t key, value;
} copied_entry_t;

typedef enum {
    SHAPE_LIST,
    SHAPE_TUPLE, // a list that cannot change, so it does not matter who shares it
    SHAPE_SET,
    SHAPE_MAP,  // the entries whose keys are objects come in an order that repeats
    SHAPE_TABLE // they come in any order
} shape_t;

typedef struct {
    uint32_t shape;
    uint32_t first, count; // of its entries
} copied_object_t;

// If two variables have the same name, the kind that comes first here wins.
typedef enum {
    ROOT_LOCAL,
    ROOT_GLOBAL,
    ROOT_MODULE,
    ROOT_UPVALUE,
    ROOT_FOREIGN // not the game's own, so it is read only if a field names it
} root_kind_t;

typedef struct {
    copied_t name, value;
    uint64_t kind;
} copied_root_t;

typedef struct {
    uint64_t address, count;
} copied_array_t;

// `objects` in exposed.h is the address of this.
typedef struct {
    copied_array_t roots, objects, entries, texts;
    uint32_t is_too_large;
    uint32_t unknown_line; // of the first field that the game's code never names, from 1; or 0
} copied_header_t;

// Whether `path` is `start` itself, or leads on from it. Neither need end with a zero byte.
static inline bool leads_on_from(const char *path, size_t size, const char *start, size_t length) {
    return size >= length && memcmp(path, start, length) == 0 &&
           (size == length || path[length] == '.' || path[length] == '[' || path[length] == ':');
}

// Whether a program's file has that name, with at most a version after it, as in "python3.11".
static inline bool is_program(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    size_t length = strlen(name);
    return strncmp(file, name, length) == 0 &&
           (!file[length] || strspn(file + length + (file[length] == '-'), "0123456789"));
}

static inline bool is_lua_program(const char *path) {
    return is_program(path, "love") || is_program(path, "lua") || is_program(path, "luajit");
}

#endif
