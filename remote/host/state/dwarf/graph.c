#include "graph.h"

#include "length.h"

// Corrupt memory can look like an endless state. These limits keep one look to a fraction of a
// second, and were chosen by judgement. What lies beyond one is reported as left out.
enum {
    MAX_OBJECTS = 200000,
    MAX_BYTES = 64 << 20,
    MAX_TEXT = 4096,
    MAX_ALL_TEXTS = 128 << 20,
    MAX_DEPTH = 40, // of an object. What it holds by value must fit in the library's 64 levels
    PAGE = 4096,
    SINGLE = -1
};

typedef struct {
    const uint8_t *bytes;
    type_t *type;
    const char *path;
    int depth;
    int64_t count;          // of what it points to, or SINGLE
    const member_t *member; // if it is one
    const member_t *onward; // if it is the member that chains its own struct's kind
    link_t link;
} pointer_t;

struct graph {
    rules_t *rules;
    program_t *program;
    pid_t pid;
    GPtrArray *roots, *objects;
    GTree *by_address;
    size_t bytes, text_bytes;
    GPtrArray *pointers; // as they were met
    GHashTable *by_bytes;
    GStringChunk *texts;
    GString *path; // of the value being scanned
};

bool is_ignored(const rules_t *rules, const GString *path) {
    for (guint i = 0; i < rules->ignore->len; i++)
        if (g_pattern_spec_match(rules->ignore->pdata[i], path->len, path->str, NULL))
            return true;
    return false;
}

// Not by printf, which would take longer than all else that is done for an element.
void append_index(GString *path, size_t index) {
    char text[24];
    char *first = text + sizeof text;
    *--first = ']';
    do
        *--first = (char)('0' + index % 10);
    while (index /= 10);
    *--first = '[';
    g_string_append_len(path, first, text + sizeof text - first);
}

void append_member(GString *path, const char *name) {
    g_string_append(g_string_append_c(path, '.'), name);
}

static uint64_t address_at(const graph_t *graph, const uint8_t *bytes) {
    uint64_t wide;
    uint32_t narrow;
    if (graph->program->pointer_size == sizeof narrow) {
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, bytes, sizeof wide);
    return wide;
}

// Eight bytes of a pointer may stand for a page of text, so texts have a limit of their own.
static const char *keep_text(graph_t *graph, const char *text) {
    graph->text_bytes += strlen(text);
    return graph->text_bytes > MAX_ALL_TEXTS ? "(too large)"
                                             : g_string_chunk_insert(graph->texts, text);
}

// ---- Scanning an object for pointers -----------------------------------------------------------

static int64_t count_by_rule(graph_t *graph, const type_t *owner, const uint8_t *owner_bytes) {
    for (guint i = 0; i < graph->rules->arrays->len; i++) {
        const array_rule_t *rule = &g_array_index(graph->rules->arrays, array_rule_t, i);
        if (!g_pattern_spec_match_string(rule->pointer, graph->path->str))
            continue;
        const member_t *beside = owner ? type_member(owner, rule->counter) : NULL;
        int64_t count;
        if (beside && is_whole_number(beside->type))
            return MAX((int64_t)whole_number(beside, owner_bytes), 0);
        if (rule->global.value.type &&
            root_read_number(&rule->global, graph->program, graph->pid, &count))
            return MAX(count, 0);
    }
    return SINGLE;
}

// The member that chains structs of one kind: the first that says so, or else the only candidate.
static const member_t *chain_of(graph_t *graph, const type_t *type) {
    const member_t *last = NULL;
    int candidates = 0;
    for (guint i = 0; type->kind == TYPE_STRUCT && i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        if (member->type->kind != TYPE_POINTER ||
            type_target(&graph->rules->types, member->type)->members != type->members)
            continue;
        if (strcasestr(member->name, "next"))
            return member;
        last = member;
        candidates++;
    }
    return candidates == 1 ? last : NULL;
}

typedef struct {
    const type_t *type;
    const uint8_t *bytes;
    const member_t *member;
} owner_t;

static void note_pointer(graph_t *graph, type_t *type, const uint8_t *bytes, owner_t owner,
                         int depth) {
    if (!address_at(graph, bytes) && type->kind == TYPE_POINTER)
        return;
    pointer_t *pointer = g_new(pointer_t, 1);
    *pointer = (pointer_t){.bytes = bytes,
                           .type = type,
                           .path = keep_text(graph, graph->path->str),
                           .depth = depth,
                           .member = owner.member,
                           .count = count_by_rule(graph, owner.type, owner.bytes)};
    const type_t *target = type_target(&graph->rules->types, type);
    if (owner.type && target->members == owner.type->members)
        pointer->onward = owner.member;
    if (type->kind == TYPE_VECTOR && target->size) {
        uint64_t end = address_at(graph, bytes + graph->program->pointer_size);
        pointer->count = (int64_t)MIN((end - address_at(graph, bytes)) / target->size, INT64_MAX);
    }
    bool may_be_array = pointer->count == SINGLE && type->is_raw && owner.type && !pointer->onward;
    if (may_be_array && graph->rules->everything)
        guess_length(owner.type, owner.bytes, owner.member, target, &pointer->count);
    g_ptr_array_add(graph->pointers, pointer);
    g_hash_table_insert(graph->by_bytes, (gpointer)bytes, pointer);
}

static void scan(graph_t *graph, type_t *type, const uint8_t *bytes, owner_t owner, int depth) {
    GString *path = graph->path;
    size_t length = path->len;
    if (!type->holds_pointers || type->kind == TYPE_OPAQUE || is_ignored(graph->rules, path))
        return;
    if (type->kind == TYPE_ARRAY) {
        for (size_t i = 0; i < type->count; i++) {
            append_index(path, i);
            scan(graph, type->element, bytes + i * type->element->size, (owner_t){0}, depth + 1);
            g_string_truncate(path, length);
        }
    } else if (type->kind == TYPE_STRUCT) {
        for (guint i = 0; i < type->members->len; i++) {
            const member_t *member = &g_array_index(type->members, member_t, i);
            if (!member->type->holds_pointers)
                continue;
            append_member(path, member->name);
            scan(graph, member->type, bytes + member->offset, (owner_t){type, bytes, member},
                 depth + 1);
            g_string_truncate(path, length);
        }
    } else {
        note_pointer(graph, type, bytes, owner, depth);
    }
}

// Copies the object at `address`, to be known by the graph's path. NULL if it cannot be read.
static object_t *add_object(graph_t *graph, uint64_t address, const type_t *type, size_t size,
                            int depth) {
    object_t *object = g_malloc(sizeof *object + size);
    *object = (object_t){.address = address, .type = *type};
    if (size && !read_memory(graph->program, graph->pid, address, object->bytes, size)) {
        g_free(object);
        return NULL;
    }
    object->path = keep_text(graph, graph->path->str);
    graph->bytes += size;
    g_ptr_array_add(graph->objects, object);
    const object_t *rival = g_tree_lookup(graph->by_address, &object->address);
    if (size && (!rival || rival->type.size < size))
        g_tree_replace(graph->by_address, &object->address, object);
    scan(graph, &object->type, object->bytes, (owner_t){0}, depth);
    return object;
}

// ---- Resolving a pointer -----------------------------------------------------------------------

// Narrows `path` to the part of a value that starts at `offset`: the smallest that has `size`
// bytes or more. For a size of 0, which is all that a void pointer says, the largest.
static void narrow(GString *path, const type_t *type, size_t offset, size_t size) {
    if (offset == 0 && (size == 0 || (size == type->size && type->kind != TYPE_ARRAY)))
        return;
    if (type->kind == TYPE_ARRAY && type->element->size && type->element->size >= size) {
        append_index(path, offset / type->element->size);
        narrow(path, type->element, offset % type->element->size, size);
        return;
    }
    for (guint i = 0; type->kind == TYPE_STRUCT && i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        if (offset >= member->offset &&
            offset + MAX(size, 1) <= member->offset + member->type->size) {
            append_member(path, member->name);
            narrow(path, member->type, offset - member->offset, size);
            return;
        }
    }
}

// The object already copied that holds these bytes, if any.
static const object_t *holder_of(const graph_t *graph, uint64_t address, size_t size) {
    GTreeNode *node = g_tree_upper_bound(graph->by_address, &address);
    node = node ? g_tree_node_previous(node) : g_tree_node_last(graph->by_address);
    const object_t *object = node ? g_tree_node_value(node) : NULL;
    bool holds = object && address - object->address < object->type.size &&
                 size <= object->type.size - (address - object->address);
    return holds ? object : NULL;
}

static const char *reference_to(graph_t *graph, const object_t *object, uint64_t address,
                                size_t size) {
    g_string_append(g_string_assign(graph->path, "&"), object->path);
    narrow(graph->path, &object->type, address - object->address, size);
    return keep_text(graph, graph->path->str);
}

static const char *read_text(graph_t *graph, uint64_t address) {
    char text[MAX_TEXT + 1] = "";
    for (size_t have = 0; have < MAX_TEXT && strnlen(text, have) == have;) {
        size_t part = MIN(MIN(PAGE - (address + have) % PAGE, MAX_TEXT - have), have + 64);
        if (!read_memory(graph->program, graph->pid, address + have, text + have, part))
            return "(wild)";
        have += part;
    }
    return keep_text(graph, text);
}

// An object with virtual functions may be of a derived class, and may start before `*address`.
static type_t *real_class(graph_t *graph, type_t *type, uint64_t *address) {
    uint64_t vtable;
    int32_t offset_to_top; // the low half is enough, whatever the size of a pointer
    if (!type->has_vtable || !read_pointer(graph->program, graph->pid, *address, &vtable))
        return type;
    type_t *real = type_of_vtable(&graph->rules->types, vtable - 1);
    uint64_t slot = vtable - 2 * graph->program->pointer_size;
    if (!real ||
        !read_memory(graph->program, graph->pid, slot, &offset_to_top, sizeof offset_to_top))
        return type;
    *address += (uint64_t)offset_to_top;
    return real;
}

static bool is_full(const graph_t *graph) {
    return graph->objects->len >= MAX_OBJECTS || graph->bytes >= MAX_BYTES ||
           graph->text_bytes > MAX_ALL_TEXTS;
}

// A chain becomes a list, where nesting would soon be too deep to list or to read.
static object_t *add_chain(graph_t *graph, const pointer_t *pointer, type_t *type,
                           const member_t *chain) {
    object_t *first = NULL;
    object_t **end = &first;
    uint64_t address = address_at(graph, pointer->bytes);
    for (size_t i = 0; address && !is_full(graph) && !holder_of(graph, address, type->size); i++) {
        append_index(g_string_assign(graph->path, pointer->path), i);
        uint64_t start = address;
        const type_t *real = real_class(graph, type, &start);
        *end = add_object(graph, start, real, real->size, pointer->depth + 1);
        if (!*end || !read_pointer(graph->program, graph->pid, address + chain->offset, &address))
            break;
        end = &(*end)->next;
    }
    return first;
}

static link_t own(object_t *object, bool is_list) {
    return (link_t){.object = object, .is_list = is_list, .text = object ? NULL : "(wild)"};
}

static link_t follow_array(graph_t *graph, const pointer_t *pointer, type_t *element) {
    size_t count = (size_t)pointer->count;
    if (count > MAX_BYTES / element->size)
        return (link_t){.text = "(too large)"};
    type_t array = {.kind = TYPE_ARRAY,
                    .size = count * element->size,
                    .holds_pointers = element->holds_pointers,
                    .count = count,
                    .element = element};
    uint64_t address = address_at(graph, pointer->bytes);
    const object_t *holder = count ? holder_of(graph, address, array.size) : NULL;
    if (holder)
        return (link_t){.text = reference_to(graph, holder, address, element->size)};
    return own(add_object(graph, address, &array, array.size, pointer->depth), false);
}

static link_t follow(graph_t *graph, const pointer_t *pointer) {
    uint64_t address = address_at(graph, pointer->bytes);
    type_t *target = type_target(&graph->rules->types, pointer->type);
    if (pointer->type->kind == TYPE_STRING)
        return (link_t){.text = read_text(graph, address)};
    if (target->kind == TYPE_CODE) {
        const char *name = program_symbol(graph->program, address);
        return (link_t){.text = name ? name : "(set)"};
    }
    const object_t *holder = holder_of(graph, address, target->size);
    if (holder && pointer->count == SINGLE)
        return (link_t){.text = reference_to(graph, holder, address, target->size)};
    if (target->kind == TYPE_OPAQUE || !target->size)
        return (link_t){.text = pointer->type->kind == TYPE_VECTOR ? "(not followed)" : "(set)"};
    if (is_full(graph) || pointer->depth >= MAX_DEPTH)
        return (link_t){.text = is_full(graph) ? "(too large)" : "(too deep)"};
    g_string_assign(graph->path, pointer->path);
    if (pointer->count != SINGLE)
        return follow_array(graph, pointer, target);
    // A pointer to bytes is a string or a buffer, never one byte.
    if (target->size == 1 && is_whole_number(target))
        return (link_t){.text = target->is_char ? read_text(graph, address) : "(set)"};
    const member_t *chain = chain_of(graph, target);
    if (chain && (chain == pointer->onward || g_ascii_strcasecmp(chain->name, "next") == 0))
        return own(add_chain(graph, pointer, target, chain), true);
    target = real_class(graph, target, &address);
    return own(add_object(graph, address, target, target->size, pointer->depth), false);
}

// ---- The whole ---------------------------------------------------------------------------------

// Why some of what a pointer leads to is not read, or NULL.
static const char *shortfall_of(const pointer_t *pointer) {
    const char *text = pointer->link.text ? pointer->link.text : "";
    const object_t *object = pointer->link.object;
    if (strcmp(text, "(too large)") == 0)
        return "it is beyond the limits on the state's size";
    if (strcmp(text, "(too deep)") == 0)
        return "it is nested too deeply";
    if (strcmp(text, "(not followed)") == 0)
        return "its elements are of a type that is not read";
    if (strcmp(text, "(set)") == 0)
        return "nothing says what it points to, or that is of a type that is not read";
    if (object && pointer->type->is_raw && pointer->count == SINGLE && !pointer->link.is_list &&
        !object->type.has_vtable)
        return "if it points to several elements, only the first is read";
    return NULL;
}

static void report_left_out(const graph_t *graph) {
    left_out_t *left_out = &graph->rules->left_out;
    for (guint i = 0; i < graph->roots->len && !graph->rules->has_been_read; i++) {
        const root_t *root = &g_array_index(graph->rules->roots, root_t, i);
        left_out_members(left_out, root->value.type, root->name, true);
    }
    graph->rules->has_been_read = true;
    for (guint i = 0; i < graph->pointers->len; i++) {
        const pointer_t *pointer = graph->pointers->pdata[i];
        const char *reason = shortfall_of(pointer);
        if (reason)
            left_out_pointer(left_out, pointer->member, pointer->path, reason);
        for (const object_t *each = pointer->link.object; each; each = each->next)
            left_out_members(left_out, &each->type, each->path, false);
    }
}

static int compare_addresses(gconstpointer left, gconstpointer right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

graph_t *graph_read(rules_t *rules, pid_t pid) {
    graph_t *graph = g_new(graph_t, 1);
    *graph = (graph_t){.rules = rules,
                       .program = rules->types.program,
                       .pid = pid,
                       .roots = g_ptr_array_new(),
                       .objects = g_ptr_array_new_with_free_func(g_free),
                       .by_address = g_tree_new(compare_addresses),
                       .pointers = g_ptr_array_new_with_free_func(g_free),
                       .by_bytes = g_hash_table_new(NULL, NULL),
                       .texts = g_string_chunk_new(PAGE),
                       .path = g_string_new("")};
    for (guint i = 0; i < rules->roots->len; i++) {
        const root_t *root = &g_array_index(rules->roots, root_t, i);
        uint64_t address;
        g_string_assign(graph->path, root->name);
        object_t *object = NULL;
        if (root_address(root, graph->program, pid, &address))
            object = add_object(graph, address, root->value.type, size_of_value(&root->value), 0);
        if (object)
            object->root = root;
        g_ptr_array_add(graph->roots, object);
    }
    for (guint i = 0; i < graph->pointers->len; i++) { // it grows meanwhile
        pointer_t *pointer = graph->pointers->pdata[i];
        pointer->link = follow(graph, pointer);
    }
    if (rules->left_out.report)
        report_left_out(graph);
    return graph;
}

void graph_destroy(graph_t *graph) {
    g_string_free(graph->path, true);
    g_string_chunk_free(graph->texts);
    g_hash_table_unref(graph->by_bytes);
    g_ptr_array_unref(graph->pointers);
    g_tree_unref(graph->by_address);
    g_ptr_array_unref(graph->objects);
    g_ptr_array_unref(graph->roots);
    g_free(graph);
}

const object_t *graph_root(const graph_t *graph, guint index) {
    return graph->roots->pdata[index];
}

const GPtrArray *graph_objects(const graph_t *graph) {
    return graph->objects;
}

link_t graph_link(const graph_t *graph, const uint8_t *pointer) {
    const pointer_t *found = g_hash_table_lookup(graph->by_bytes, pointer);
    return found ? found->link : (link_t){0};
}
