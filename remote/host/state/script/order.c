#include "order.h"

enum {
    LEVELS = 4 // of an element that decide its place. Chosen by judgement
};

typedef struct {
    copied_t value;
    const char *text; // if it is one
    uint64_t digest;
} element_t;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 29) + 1;
}

static uint64_t digest_of_text(const char *text, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++)
        hash = mix(hash, (unsigned char)text[i]);
    return hash;
}

static uint64_t digest_of_plain(const copy_t *copy, copied_t value) {
    bool is_text = value.kind > COPIED_OBJECT;
    return mix(value.kind,
               is_text ? digest_of_text(text_in_copy(copy, value), value.size) : value.index);
}

// The nodes that it adds are dropped again. An object that has an owner is known by that.
static uint64_t digest_of(tree_t *tree, guint index, int levels) { // NOLINT(misc-no-recursion)
    copied_t value = node_at(tree, index)->value;
    if (tree->ignore->len && levels < LEVELS && is_ignored_path(tree, path_of_node(tree, index)))
        return 0;
    if (value.kind != COPIED_OBJECT && value.kind != COPIED_PAIR)
        return digest_of_plain(tree->copy, value);
    if (value.kind == COPIED_OBJECT && *owner_of(tree, value) != NO_NODE) {
        const char *path = path_of_node(tree, *owner_of(tree, value));
        return digest_of_text(path, strlen(path));
    }
    if (!levels)
        return 0;
    add_parts(tree, index);
    node_t node = *node_at(tree, index);
    uint64_t ordered = 0;
    uint64_t unordered = 0;
    for (guint i = 0; i < node.count; i++) {
        const char *name = node_at(tree, node.first + i)->name;
        uint64_t part = digest_of(tree, node.first + i, levels - 1);
        if (i >= node.count - node.unordered)
            unordered += mix(1, part);
        else if (part)
            ordered = mix(mix(ordered, name ? digest_of_text(name, strlen(name)) : i), part);
    }
    g_array_set_size(tree->nodes, node.first);
    return mix(ordered, unordered);
}

// Numbers and texts come in their natural order, so that a person can read the set.
static int by_content(const void *a, const void *b) {
    const element_t *ours = a;
    const element_t *theirs = b;
    copied_t our = ours->value;
    copied_t their = theirs->value;
    if (our.kind != their.kind)
        return our.kind < their.kind ? -1 : 1;
    if (our.kind == COPIED_WHOLE)
        return (our.whole > their.whole) - (our.whole < their.whole);
    int order = ours->text ? strcmp(ours->text, theirs->text) : 0;
    return order ? order : (ours->digest > theirs->digest) - (ours->digest < theirs->digest);
}

void sort_by_content(tree_t *tree, guint index) {
    node_t node = *node_at(tree, index);
    guint first = node.first + node.count - node.unordered;
    if (node.unordered < 2)
        return;
    g_autofree element_t *elements = g_new(element_t, node.unordered);
    for (guint i = 0; i < node.unordered; i++)
        elements[i].value = node_at(tree, first + i)->value;
    // Each takes its turn in the first place, so that `ignore` treats them all alike.
    node_t blank = *node_at(tree, first);
    for (guint i = 0; i < node.unordered; i++) {
        copied_t value = elements[i].value;
        node_at(tree, first)->value = value;
        elements[i].text = value.kind == COPIED_TEXT ? text_in_copy(tree->copy, value) : NULL;
        elements[i].digest = digest_of(tree, first, LEVELS);
        *node_at(tree, first) = blank;
    }
    qsort(elements, node.unordered, sizeof *elements, by_content);
    for (guint i = 0; i < node.unordered; i++)
        node_at(tree, first + i)->value = elements[i].value;
}
