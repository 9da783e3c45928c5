// What graph.c shares with elements.c.
#ifndef STATE_GRAPH_PRIVATE_H
#define STATE_GRAPH_PRIVATE_H

#include "graph.h"

// Corrupt memory can look like an endless state. These limits keep one look to a fraction of a
// second, and were chosen by judgement. What lies beyond one is reported as left out.
enum {
    MAX_OBJECTS = 200000,
    MAX_BYTES = 64 << 20,
    MAX_TEXT = 4096,
    MAX_ALL_TEXTS = 128 << 20,
    MAX_DEPTH = 40, // of an object. What it holds by value must fit in the library's 64 levels
    SINGLE = -1
};

// A pointer or a container, within an object.
typedef struct {
    const uint8_t *bytes;
    type_t *type;
    const char *path;
    int depth;
    int64_t count;          // of what it points to, or SINGLE
    bool is_measured;       // the count is known, even if it is SINGLE
    const member_t *member; // if it is one
    const member_t *onward; // if it is the member that chains its own struct's kind
    link_t link;
} pointer_t;

struct graph {
    rules_t *rules;
    program_t *program;
    GArray *locals; // root_t, of this look alone
    GPtrArray *roots, *root_objects, *objects;
    GTree *by_address;
    size_t bytes, text_bytes;
    GPtrArray *pointers; // as they were met
    GHashTable *by_bytes;
    GStringChunk *texts;
    GString *path; // of the value being scanned
};

const char *keep_text(graph_t *graph, const char *text);
const char *read_text(graph_t *graph, uint64_t address, size_t most);
bool is_full(const graph_t *graph);

// An object's bytes are filled in between these two calls. It is known by the graph's path.
object_t *new_object(const type_t *type, uint64_t address, size_t size);
object_t *keep_object(graph_t *graph, object_t *object, size_t size, int depth);
object_t *add_object(graph_t *graph, uint64_t address, const type_t *type, int depth); // or NULL

type_t array_of(type_t *element, size_t count);

// The path of what has been copied from that place already, as "&players[0]", or else NULL.
const char *reference_to(graph_t *graph, uint64_t address, size_t size);

link_t follow_array(graph_t *graph, const pointer_t *pointer, uint64_t address, uint64_t count);
link_t follow_address(graph_t *graph, const pointer_t *pointer, uint64_t address);

// elements.c
link_t follow_container(graph_t *graph, const pointer_t *pointer);
bool is_keyed_by_pointers(graph_t *graph, type_t *container);

#endif
