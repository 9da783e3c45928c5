// The nodes of a tree of values, each with the path by which it was reached.
#ifndef STATE_SCRIPT_NODE_H
#define STATE_SCRIPT_NODE_H

#include "copy.h"

enum {
    // An entry whose key is an object, and so has no spelling. `index` is that of the entry.
    COPIED_PAIR = COPIED_NAME + 1,
    NO_NODE = G_MAXINT
};

typedef enum {
    NODE_PLAIN, // it has no parts
    NODE_GROUP,
    NODE_LIST,
    NODE_SHARED, // another node owns its object
    NODE_IGNORED,
    NODE_TOO_DEEP,
    NODE_TOO_LARGE
} node_kind_t;

typedef struct {
    const char *name; // "hp" or "[apple]"; NULL in a list
    const char *path; // NULL until it is asked for
    copied_t key, value;
    guint parent;
    guint first, count; // of its parts
    guint unordered;    // so many of its last parts have no order of their own
    uint8_t kind, depth;
} node_t;

typedef struct {
    const copy_t *copy;
    GPtrArray *ignore; // GPatternSpec
    GArray *nodes;     // node_t
    GArray *owners;    // guint, by object: its node, or NO_NODE
    GStringChunk *texts;
    GString *scratch;
    guint root_count; // they are the first nodes
} tree_t;

// The pointer lasts until a node is added.
static inline node_t *node_at(const tree_t *tree, guint index) {
    return &g_array_index(tree->nodes, node_t, index);
}

static inline guint *owner_of(const tree_t *tree, copied_t object) {
    return &g_array_index(tree->owners, guint, object.index);
}

const char *path_of_node(tree_t *tree, guint index);
void append_step(GString *path, const char *name, guint position); // ".hp", "[apple]" or "[3]"
bool is_ignored_path(const tree_t *tree, const char *path);

// Appends a node for each part of an object or a pair, and makes it a group or a list. The parts
// with names are sorted by them.
void add_parts(tree_t *tree, guint index);

#endif
