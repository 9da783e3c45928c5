#include "node.h"

// Paths are made by the thousand, and printf would take most of the time.
static void append_whole(GString *text, int64_t whole) {
    char digits[sizeof "-9223372036854775808"];
    char *first = digits + sizeof digits;
    uint64_t rest = whole < 0 ? -(uint64_t)whole : (uint64_t)whole;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (whole < 0)
        *--first = '-';
    g_string_append_len(text, first, digits + sizeof digits - first);
}

void append_step(GString *path, const char *name, guint position) {
    if (!name) {
        g_string_append_c(path, '[');
        append_whole(path, position);
        g_string_append_c(path, ']');
        return;
    }
    if (*name != '[')
        g_string_append_c(path, '.');
    g_string_append(path, name);
}

static const char *keep_scratch(tree_t *tree) {
    return g_string_chunk_insert_len(tree->texts, tree->scratch->str, (gssize)tree->scratch->len);
}

const char *path_of_node(tree_t *tree, guint index) { // NOLINT(misc-no-recursion): depth is limited
    node_t *node = node_at(tree, index);
    if (!node->path) {
        const char *start = path_of_node(tree, node->parent);
        g_string_assign(tree->scratch, start);
        append_step(tree->scratch, node->name, index - node_at(tree, node->parent)->first);
        node->path = keep_scratch(tree);
    }
    return node->path;
}

bool is_ignored_path(const tree_t *tree, const char *path) {
    for (guint i = 0; i < tree->ignore->len; i++)
        if (g_pattern_spec_match_string(tree->ignore->pdata[i], path))
            return true;
    return false;
}

// ---- Spelling a key ----------------------------------------------------------------------------

// Any other text is quoted, so that "1" differs from 1.
static void append_text(GString *name, const char *text, size_t size) {
    bool is_bare = size && !g_ascii_isdigit(*text);
    for (size_t i = 0; i < size; i++)
        is_bare &= text[i] == '_' || g_ascii_isalnum(text[i]);
    if (is_bare) {
        g_string_append(name, text);
        return;
    }
    g_string_append_c(name, '"');
    for (size_t i = 0; i < size; i++) {
        if (g_ascii_isprint(text[i]) && !strchr("\"\\", text[i]))
            g_string_append_c(name, text[i]);
        else
            g_string_append_printf(name, "\\x%02x", (unsigned char)text[i]);
    }
    g_string_append_c(name, '"');
}

static bool append_plain_key(GString *name, const copy_t *copy, copied_t key) {
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    if (key.kind == COPIED_NOTHING)
        g_string_append(name, "null");
    else if (key.kind == COPIED_FLAG)
        g_string_append(name, key.whole ? "true" : "false");
    else if (key.kind == COPIED_WHOLE)
        append_whole(name, key.whole);
    else if (key.kind == COPIED_REAL)
        g_string_append(name, g_ascii_dtostr(real, sizeof real, key.real));
    else if (key.kind == COPIED_TEXT || key.kind == COPIED_BYTES)
        append_text(name, text_in_copy(copy, key), key.size);
    else if (key.kind == COPIED_WORD && *text_in_copy(copy, key) != '(')
        g_string_append(name, text_in_copy(copy, key));
    else
        return false;
    return true;
}

static bool append_key(GString *name, const copy_t *copy, copied_t key) {
    if (key.kind != COPIED_OBJECT)
        return append_plain_key(name, copy, key);
    const copied_object_t *tuple = object_in_copy(copy, key);
    if (tuple->shape != SHAPE_TUPLE)
        return false;
    for (guint i = 0; i < tuple->count; i++) {
        if (!append_plain_key(name, copy, entry_in_copy(copy, tuple->first + i)->value))
            return false;
        if (i == 0 || i + 1 < tuple->count)
            g_string_append_c(name, ',');
    }
    return true;
}

// NULL if the key has no spelling.
static const char *name_of_key(tree_t *tree, copied_t key) {
    if (key.kind == COPIED_NAME)
        return text_in_copy(tree->copy, key);
    g_string_assign(tree->scratch, "[");
    if (!append_key(tree->scratch, tree->copy, key))
        return NULL;
    g_string_append_c(tree->scratch, ']');
    return keep_scratch(tree);
}

static const char *name_of_pair(tree_t *tree, guint position) {
    g_string_printf(tree->scratch, "[#%u]", position);
    return keep_scratch(tree);
}

// ---- The parts of a node -----------------------------------------------------------------------

static int by_key(const void *a, const void *b) {
    const node_t *ours = a;
    const node_t *theirs = b;
    bool is_ours_whole = ours->key.kind == COPIED_WHOLE;
    if (is_ours_whole != (theirs->key.kind == COPIED_WHOLE))
        return is_ours_whole ? -1 : 1;
    if (is_ours_whole)
        return (ours->key.whole > theirs->key.whole) - (ours->key.whole < theirs->key.whole);
    return strcmp(ours->name, theirs->name);
}

static void sort_by_key(node_t *parts, guint count) {
    for (guint i = 1; i < count; i++) {
        if (by_key(&parts[i - 1], &parts[i]) > 0) {
            qsort(parts, count, sizeof *parts, by_key);
            return;
        }
    }
}

// Returns the parts, which are yet to be given their names and values.
static node_t *make_room(tree_t *tree, guint index, node_kind_t kind, guint count) {
    guint first = tree->nodes->len;
    g_array_set_size(tree->nodes, first + count);
    node_t *node = node_at(tree, index);
    node->kind = kind;
    node->first = first;
    node->count = count;
    for (guint i = 0; i < count; i++)
        *node_at(tree, first + i) = (node_t){.parent = index, .depth = node->depth + 1};
    return node_at(tree, first);
}

// The entries with names come first, and then the pairs. Returns how many pairs there are.
static guint fill_group(tree_t *tree, const copied_object_t *object, node_t *parts) {
    guint named = 0;
    guint pairs = 0;
    for (guint i = object->first; i < object->first + object->count; i++) {
        const copied_entry_t *entry = entry_in_copy(tree->copy, i);
        const char *name = name_of_key(tree, entry->key);
        node_t *part = name ? &parts[named++] : &parts[object->count - ++pairs];
        part->name = name;
        part->key = entry->key;
        part->value = name ? entry->value : (copied_t){.kind = COPIED_PAIR, .index = i};
    }
    sort_by_key(parts, named);
    for (guint i = 0; i < pairs / 2; i++) { // they were filled in from the end
        node_t swapped = parts[named + i];
        parts[named + i] = parts[object->count - 1 - i];
        parts[object->count - 1 - i] = swapped;
    }
    for (guint i = 0; i < pairs; i++)
        parts[named + i].name = name_of_pair(tree, i);
    return pairs;
}

void add_parts(tree_t *tree, guint index) {
    copied_t value = node_at(tree, index)->value;
    if (value.kind == COPIED_PAIR) {
        node_t *parts = make_room(tree, index, NODE_GROUP, 2);
        parts[0].name = "key";
        parts[0].value = entry_in_copy(tree->copy, value.index)->key;
        parts[1].name = "value";
        parts[1].value = entry_in_copy(tree->copy, value.index)->value;
        return;
    }
    const copied_object_t *object = object_in_copy(tree->copy, value);
    if (object->shape == SHAPE_MAP || object->shape == SHAPE_TABLE) {
        guint pairs = fill_group(tree, object, make_room(tree, index, NODE_GROUP, object->count));
        node_at(tree, index)->unordered = object->shape == SHAPE_TABLE ? pairs : 0;
        return;
    }
    node_t *parts = make_room(tree, index, NODE_LIST, object->count);
    for (guint i = 0; i < object->count; i++)
        parts[i].value = entry_in_copy(tree->copy, object->first + i)->value;
    node_at(tree, index)->unordered = object->shape == SHAPE_SET ? object->count : 0;
}
