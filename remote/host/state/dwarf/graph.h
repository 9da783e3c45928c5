// A copy of all that the roots lead to, with each pointer resolved.
//
// Memory is explored breadth first, so an object belongs to the pointer that reaches it by the
// shortest path. Any other pointer into it becomes that path, as text: "&players[0].ammo[2]".
// So the result is a tree, whatever cycles the game has, and holds no address.
#ifndef STATE_GRAPH_H
#define STATE_GRAPH_H

#include "left_out.h"

typedef struct {
    GPatternSpec *pointer; // its path
    char *counter;         // a member beside the pointer, or else a global
    root_t global;         // has no type if there is no such global
    int64_t length;        // if the rule gives a number in place of a counter, or else -1
} array_rule_t;

typedef struct {
    types_t types;
    GArray *roots;     // root_t
    GArray *arrays;    // array_rule_t
    GPtrArray *ignore; // GPatternSpec
    bool everything;   // see state_desc_t
    bool has_locals;   // those of the running functions are roots too
    left_out_t left_out;
    bool has_been_read;
} rules_t;

typedef struct object {
    uint64_t address; // 0 if it does not lie together in memory
    type_t type;      // a copy, since the length of an array is the object's own
    const char *path;
    const root_t *root;  // if it is one
    const char *key;     // in a map: its key in brackets, as its path ends
    struct object *next; // in a list or a map
    uint8_t bytes[];
} object_t;

// Where a pointer leads: to an object of its own, or else to what `text` says. Neither for NULL.
typedef struct {
    const char *text;
    object_t *object;
    bool is_list, is_map; // then `object` is the first, or NULL if there is none
} link_t;

typedef struct graph graph_t;

graph_t *graph_read(rules_t *rules);
void graph_destroy(graph_t *graph);

const GPtrArray *graph_roots(const graph_t *graph);              // root_t
const object_t *graph_root(const graph_t *graph, guint index);   // NULL if it leads nowhere
const GPtrArray *graph_objects(const graph_t *graph);            // object_t, the roots first
link_t graph_link(const graph_t *graph, const uint8_t *pointer); // within an object's bytes

bool is_ignored(const rules_t *rules, const GString *path);
void append_index(GString *path, size_t index);
void append_member(GString *path, const char *name); // the member of a wrapper has no name

// list.c
void graph_list(const graph_t *graph, const rules_t *rules, dt_fields_t *fields);
double real_at(const uint8_t *bytes, size_t size);

// locate.c
void graph_locate(const graph_t *graph, const rules_t *rules, leaf_fn *found, void *user);

#endif
