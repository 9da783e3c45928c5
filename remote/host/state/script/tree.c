#include "tree.h"

#include "order.h"

// docs/interpreters.md promises the first.
enum {
    MAX_DEPTH = 40,
    MAX_NODES = 4000000, // shared tuples could multiply without end
    TEXT_BLOCK = 1 << 16
};

void tree_open(tree_t *tree, const copy_t *copy, const char *const *ignore) {
    *tree = (tree_t){.copy = copy,
                     .ignore = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free),
                     .nodes = g_array_new(false, false, sizeof(node_t)),
                     .owners = g_array_new(false, false, sizeof(guint)),
                     .texts = g_string_chunk_new(TEXT_BLOCK),
                     .scratch = g_string_new("")};
    for (; ignore && *ignore; ignore++)
        g_ptr_array_add(tree->ignore, g_pattern_spec_new(*ignore));
}

void tree_close(tree_t *tree) {
    g_ptr_array_unref(tree->ignore);
    g_array_unref(tree->nodes);
    g_array_unref(tree->owners);
    g_string_chunk_free(tree->texts);
    g_string_free(tree->scratch, true);
}

static void clear(tree_t *tree) {
    tree->root_count = 0;
    g_array_set_size(tree->nodes, 0);
    g_string_chunk_clear(tree->texts);
    g_array_set_size(tree->owners, tree->copy->objects->len);
    for (guint i = 0; i < tree->owners->len; i++)
        g_array_index(tree->owners, guint, i) = NO_NODE;
}

static bool has_parts(copied_t value) {
    return value.kind == COPIED_OBJECT || value.kind == COPIED_PAIR;
}

static guint add_root_node(tree_t *tree, const char *name, copied_t value) {
    node_t root = {.name = name, .path = name, .value = value, .parent = NO_NODE};
    return g_array_append_val(tree->nodes, root)->len - 1;
}

// ---- From a field to its value -----------------------------------------------------------------

static bool leads_on(const char *path, const char *start) {
    return leads_on_from(path, strlen(path), start, strlen(start));
}

// A module may have the name of a global, so the longest name counts.
static const script_variable_t *variable_of(const copy_t *copy, const char *path) {
    const script_variable_t *best = NULL;
    for (guint i = 0; i < copy->variables->len; i++) {
        const script_variable_t *each = &g_array_index(copy->variables, script_variable_t, i);
        if (*each->name == *path && leads_on(path, each->name) && path[strlen(each->name)] != ':' &&
            (!best || strlen(each->name) > strlen(best->name)))
            best = each;
    }
    return best;
}

static guint part_on_the_way(tree_t *tree, guint index, const char *path) {
    if (!has_parts(node_at(tree, index)->value) || node_at(tree, index)->depth >= MAX_DEPTH)
        return NO_NODE;
    add_parts(tree, index);
    sort_by_content(tree, index);
    const node_t *node = node_at(tree, index);
    for (guint part = node->first; part < node->first + node->count; part++)
        if (leads_on(path, path_of_node(tree, part)))
            return part;
    return NO_NODE;
}

static copied_t value_at(tree_t *tree, const script_variable_t *variable, const char *path) {
    guint length = tree->nodes->len;
    guint index = variable ? add_root_node(tree, variable->name, variable->value) : NO_NODE;
    while (index != NO_NODE && !g_str_equal(path_of_node(tree, index), path))
        index = part_on_the_way(tree, index, path);
    copied_t value = index == NO_NODE ? (copied_t){0} : node_at(tree, index)->value;
    g_array_set_size(tree->nodes, length);
    return value;
}

copied_t tree_find(tree_t *tree, const char *path) {
    clear(tree);
    return value_at(tree, variable_of(tree->copy, path), path);
}

static void add_field(tree_t *tree, GHashTable *names, const char *name, copied_t value) {
    if (g_hash_table_add(names, (gpointer)name))
        add_root_node(tree, name, value);
}

static bool is_among(const script_variable_t *variable, const char *field) {
    if (g_str_equal(field, ALL_GLOBALS))
        return variable->is_global;
    if (g_str_equal(field, ALL_LOCALS))
        return variable->kind == ROOT_LOCAL;
    return leads_on(variable->name, field);
}

// A field is a path, or else stands for many variables, as the name of a module does.
static void add_fields_of(tree_t *tree, GHashTable *names, const char *field) {
    bool is_all = g_str_equal(field, ALL_GLOBALS) || g_str_equal(field, ALL_LOCALS);
    const script_variable_t *start = is_all ? NULL : variable_of(tree->copy, field);
    bool has_any = is_all && !tree->copy->header.is_too_large;
    for (guint i = 0; !start && i < tree->copy->variables->len; i++) {
        const script_variable_t *each = &g_array_index(tree->copy->variables, script_variable_t, i);
        if (is_among(each, field)) {
            add_field(tree, names, each->name, each->value);
            has_any = true;
        }
    }
    if (!has_any)
        add_field(tree, names, field, value_at(tree, start, field));
}

// ---- Growing -----------------------------------------------------------------------------------

static node_kind_t kind_without_parts(tree_t *tree, guint index) {
    if (tree->ignore->len && is_ignored_path(tree, path_of_node(tree, index)))
        return NODE_IGNORED;
    const node_t *node = node_at(tree, index);
    if (tree->copy->header.is_too_large || (has_parts(node->value) && tree->nodes->len > MAX_NODES))
        return NODE_TOO_LARGE;
    if (node->value.kind == COPIED_OBJECT && *owner_of(tree, node->value) != NO_NODE)
        return NODE_SHARED;
    return has_parts(node->value) && node->depth >= MAX_DEPTH ? NODE_TOO_DEEP : NODE_PLAIN;
}

// Gives each of these nodes its kind and its parts, and queues those that have any.
static void visit(tree_t *tree, guint first, guint count, GArray *queue) {
    for (guint index = first; index < first + count; index++) {
        node_kind_t kind = kind_without_parts(tree, index);
        node_t *node = node_at(tree, index);
        node->kind = kind;
        if (kind != NODE_PLAIN || !has_parts(node->value))
            continue;
        if (node->value.kind == COPIED_OBJECT &&
            object_in_copy(tree->copy, node->value)->shape != SHAPE_TUPLE)
            *owner_of(tree, node->value) = index;
        add_parts(tree, index);
        g_array_append_val(queue, index);
    }
}

void tree_grow(tree_t *tree, const char *const *fields) {
    clear(tree);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *fields; fields++)
        add_fields_of(tree, names, *fields);
    tree->root_count = tree->nodes->len;

    // Both positions go through the same queue. The second moves only when the first is at its end.
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(guint));
    visit(tree, 0, tree->root_count, queue);
    for (guint ordered = 0, unordered = 0; unordered < queue->len;) {
        bool is_ordered = ordered < queue->len;
        guint index = g_array_index(queue, guint, is_ordered ? ordered++ : unordered++);
        node_t node = *node_at(tree, index);
        guint in_order = node.count - node.unordered;
        if (is_ordered) {
            visit(tree, node.first, in_order, queue);
        } else {
            sort_by_content(tree, index);
            visit(tree, node.first + in_order, node.unordered, queue);
        }
    }
}
