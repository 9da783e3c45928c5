// Passes a tree on: to the library's calls, which make a checkpoint or a dump of it, or as leaves.
#include "tree.h"

#include <inttypes.h>

enum {
    LONGEST_SHOWN = 4096 // bytes. More than that are listed as a hash
};

// What stands for a node that is neither a number nor has parts. It lasts until the next call.
static const char *text_of_node(tree_t *tree, const node_t *node) {
    if (node->kind == NODE_SHARED) {
        const char *owner = path_of_node(tree, *owner_of(tree, node->value));
        return g_string_append(g_string_assign(tree->scratch, "&"), owner)->str;
    }
    if (node->kind != NODE_PLAIN)
        return node->kind == NODE_TOO_DEEP ? "(too deep)" : "(too large)";
    if (node->value.kind == COPIED_NOTHING)
        return NULL;
    const char *text = text_in_copy(tree->copy, node->value);
    if (node->value.kind == COPIED_UNREAD) {
        g_string_append(g_string_assign(tree->scratch, "("), text);
        return g_string_append_c(tree->scratch, ')')->str;
    }
    if (node->value.size <= LONGEST_SHOWN)
        return text;
    g_autofree char *hash =
        g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)text, node->value.size);
    g_string_printf(tree->scratch, "(%u bytes, hash %.16s)", node->value.size, hash);
    return tree->scratch->str;
}

static bool is_number(const node_t *node) {
    return node->kind == NODE_PLAIN && node->value.kind >= COPIED_FLAG &&
           node->value.kind <= COPIED_REAL;
}

// A text with a zero byte in it would be cut short.
static bool is_binary(const tree_t *tree, const node_t *node) {
    copied_t value = node->value;
    return node->kind == NODE_PLAIN && value.size <= LONGEST_SHOWN &&
           (value.kind == COPIED_BYTES ||
            (value.kind == COPIED_TEXT && strlen(text_in_copy(tree->copy, value)) < value.size));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
static void list_node(tree_t *tree, guint index, dt_fields_t *fields) {
    const node_t *node = node_at(tree, index);
    if (node->kind == NODE_IGNORED) {
        if (!node->name) // an element keeps its place, so that the others keep their numbers
            dt_text(fields, NULL, NULL);
    } else if (node->kind == NODE_GROUP || node->kind == NODE_LIST) {
        (node->kind == NODE_GROUP ? dt_group : dt_list)(fields, node->name);
        for (guint i = 0; i < node->count; i++)
            list_node(tree, node->first + i, fields);
        dt_end(fields);
    } else if (is_number(node) && node->value.kind == COPIED_REAL) {
        dt_real(fields, node->name, node->value.real);
    } else if (is_number(node)) {
        dt_int(fields, node->name, node->value.whole);
    } else if (is_binary(tree, node)) {
        dt_bytes(fields, node->name, text_in_copy(tree->copy, node->value), node->value.size);
    } else {
        dt_text(fields, node->name, text_of_node(tree, node));
    }
}

void tree_list(tree_t *tree, dt_fields_t *fields) {
    for (guint i = 0; i < tree->root_count; i++)
        list_node(tree, i, fields);
}

void tree_locate(tree_t *tree, leaf_fn *found, void *user) {
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < tree->nodes->len; i++) {
        const node_t *node = node_at(tree, i);
        if (node->kind == NODE_GROUP || node->kind == NODE_LIST || node->kind == NODE_IGNORED)
            continue;
        leaf_t leaf = {.path = path_of_node(tree, i), .is_behind_pointer = true};
        if (is_number(node)) {
            leaf.size = sizeof node->value.whole;
            leaf.bytes = (const uint8_t *)&node->value.whole;
            leaf.is_real = node->value.kind == COPIED_REAL;
        }
        const char *word = leaf.bytes ? NULL : text_of_node(tree, node);
        if (!leaf.bytes)
            g_string_printf(text, word && *word == '(' ? "%s" : "(%s)", word ? word : "null");
        else if (leaf.is_real)
            g_string_printf(text, "%g", node->value.real);
        else
            g_string_printf(text, "%" PRId64, node->value.whole);
        leaf.text = text->str;
        found(user, &leaf);
    }
}
