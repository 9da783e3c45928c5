#include "graph_private.h"

#include "classes.h"
#include "length.h"
#include "stack.h"

enum {
    PAGE = 4096,
    MAX_GUESSED_LENGTH = 4096 // a larger number probably counts something else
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
    if (*name)
        g_string_append(g_string_append_c(path, '.'), name);
}

// Eight bytes of a pointer may stand for a page of text, so texts have a limit of their own.
const char *keep_text(graph_t *graph, const char *text) {
    graph->text_bytes += strlen(text);
    return graph->text_bytes > MAX_ALL_TEXTS ? "(too large)"
                                             : g_string_chunk_insert(graph->texts, text);
}

// ---- Scanning an object for pointers -----------------------------------------------------------

typedef struct {
    const type_t *type;
    const uint8_t *bytes;
    const member_t *member;
} owner_t;

static bool count_by_rule(graph_t *graph, owner_t owner, int64_t *count) {
    for (guint i = 0; i < graph->rules->arrays->len; i++) {
        const array_rule_t *rule = &g_array_index(graph->rules->arrays, array_rule_t, i);
        if (!g_pattern_spec_match_string(rule->pointer, graph->path->str))
            continue;
        const member_t *beside = owner.type ? type_member(owner.type, rule->counter) : NULL;
        if (rule->length >= 0)
            *count = rule->length;
        else if (beside && is_whole_number(beside->type))
            *count = (int64_t)whole_number(beside, owner.bytes);
        else if (!rule->global.value.type ||
                 !root_read_number(&rule->global, graph->program, count))
            continue;
        *count = rule->length == 1 ? SINGLE : MAX(*count, 0);
        return true;
    }
    return false;
}

static size_t real_size(graph_t *graph, const pointer_t *pointer) {
    types_t *types = &graph->rules->types;
    uint64_t address = pointer_in(graph->program, pointer->bytes);
    return real_class(types, type_target(types, pointer->type), &address)->size;
}

// A counter that is only guessed decides alone if everything is read. It never decides a comparison
// unless the size of the block bears it out.
static void count_by_block(graph_t *graph, pointer_t *pointer, owner_t owner,
                           const type_t *target) {
    if (!pointer->type->is_raw || !target->size || target->is_char || target->kind == TYPE_OPAQUE)
        return;
    uint64_t room =
        allocated_length(graph->program, pointer_in(graph->program, pointer->bytes), target);
    pointer->is_measured = room;
    if (room == 1 || (room && target->has_vtable && real_size(graph, pointer) != target->size) ||
        (!room && (!graph->rules->everything || pointer->onward)))
        return;
    const member_t *counter = owner.type ? counter_of(owner.type, owner.member, target) : NULL;
    uint64_t used = counter ? whole_number(counter, owner.bytes) : UINT64_MAX;
    if (room || used <= MAX_GUESSED_LENGTH)
        pointer->count = (int64_t)(room ? MIN(room, used) : used);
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

static void note_pointer(graph_t *graph, type_t *type, const uint8_t *bytes, owner_t owner,
                         int depth) {
    if (type->kind == TYPE_POINTER && !pointer_in(graph->program, bytes))
        return;
    pointer_t *pointer = g_new(pointer_t, 1);
    *pointer = (pointer_t){.bytes = bytes,
                           .type = type,
                           .path = keep_text(graph, graph->path->str),
                           .depth = depth,
                           .member = owner.member,
                           .count = SINGLE};
    if (type->kind == TYPE_POINTER) {
        const type_t *target = type_target(&graph->rules->types, type);
        if (owner.type && target->members == owner.type->members)
            pointer->onward = owner.member;
        pointer->is_measured = count_by_rule(graph, owner, &pointer->count);
        if (!pointer->is_measured)
            count_by_block(graph, pointer, owner, target);
        else // a rule that gives only the first element may leave others out
            pointer->is_measured = pointer->count != SINGLE;
    }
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
        if (type->virtuals->len)
            place_virtual_bases(&graph->rules->types, type, bytes);
        for (guint i = 0; i < type->members->len; i++) {
            const member_t *member = &g_array_index(type->members, member_t, i);
            if (!member->type->holds_pointers || !is_in_use(member, bytes))
                continue;
            append_member(path, member->name);
            scan(graph, member->type, bytes + member->offset,
                 type->is_wrapper ? owner : (owner_t){type, bytes, member},
                 depth + !type->is_wrapper);
            g_string_truncate(path, length);
        }
    } else {
        note_pointer(graph, type, bytes, owner, depth);
    }
}

object_t *new_object(const type_t *type, uint64_t address, size_t size) {
    object_t *object = g_malloc(sizeof *object + size);
    *object = (object_t){.address = address, .type = *type};
    return object;
}

object_t *keep_object(graph_t *graph, object_t *object, size_t size, int depth) {
    object->path = keep_text(graph, graph->path->str);
    graph->bytes += size;
    g_ptr_array_add(graph->objects, object);
    const object_t *rival = g_tree_lookup(graph->by_address, &object->address);
    if (size && object->address && (!rival || rival->type.size < size))
        g_tree_replace(graph->by_address, &object->address, object);
    scan(graph, &object->type, object->bytes, (owner_t){0}, depth);
    return object;
}

object_t *add_object(graph_t *graph, uint64_t address, const type_t *type, int depth) {
    object_t *object = new_object(type, address, type->size);
    if (!type->size || memory_read(graph->program->memory, address, object->bytes, type->size))
        return keep_object(graph, object, type->size, depth);
    g_free(object);
    return NULL;
}

// ---- Resolving a pointer -----------------------------------------------------------------------

// Narrows `path` to the part of a value that starts at `offset`: the smallest that has `size`
// bytes or more. For a size of 0, which is all that a void pointer says, the largest.
static void narrow(GString *path, const type_t *type, const uint8_t *bytes, size_t offset,
                   size_t size) {
    if (offset == 0 && (size == 0 || (size == type->size && type->kind != TYPE_ARRAY)))
        return;
    if (type->kind == TYPE_ARRAY && type->element->size && type->element->size >= size) {
        append_index(path, offset / type->element->size);
        size_t within = offset % type->element->size;
        narrow(path, type->element, bytes + offset - within, within, size);
        return;
    }
    for (guint i = 0; type->kind == TYPE_STRUCT && i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        if (is_in_use(member, bytes) && offset >= member->offset &&
            offset + MAX(size, 1) <= member->offset + member->type->size) {
            append_member(path, member->name);
            narrow(path, member->type, bytes + member->offset, offset - member->offset, size);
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

const char *reference_to(graph_t *graph, uint64_t address, size_t size) {
    const object_t *object = holder_of(graph, address, size);
    if (!object)
        return NULL;
    g_string_append(g_string_assign(graph->path, "&"), object->path);
    narrow(graph->path, &object->type, object->bytes, address - object->address, size);
    return keep_text(graph, graph->path->str);
}

const char *read_text(graph_t *graph, uint64_t address, size_t most) {
    char text[MAX_TEXT + 1];
    size_t have = 0;
    for (most = MIN(most, MAX_TEXT); have < most && strnlen(text, have) == have;) {
        size_t part = MIN(PAGE - (address + have) % PAGE, MIN(most - have, have + 64));
        if (!memory_read(graph->program->memory, address + have, text + have, part))
            return "(wild)";
        have += part;
    }
    text[have] = '\0';
    return keep_text(graph, text);
}

bool is_full(const graph_t *graph) {
    return graph->objects->len >= MAX_OBJECTS || graph->bytes >= MAX_BYTES ||
           graph->text_bytes > MAX_ALL_TEXTS;
}

static bool is_freed(const graph_t *graph, uint64_t address) {
    return memory_block_at(graph->program->memory, address).status == BLOCK_GONE;
}

// A chain becomes a list, where nesting would soon be too deep to list or to read.
static object_t *add_chain(graph_t *graph, const pointer_t *pointer, uint64_t address, type_t *type,
                           const member_t *chain) {
    object_t *first = NULL;
    object_t **end = &first;
    for (size_t i = 0; address && !is_full(graph) && !holder_of(graph, address, type->size) &&
                       !is_freed(graph, address);
         i++) {
        append_index(g_string_assign(graph->path, pointer->path), i);
        uint64_t start = address;
        const type_t *real = real_class(&graph->rules->types, type, &start);
        *end = add_object(graph, start, real, pointer->depth + 1);
        if (!*end || !read_pointer(graph->program, address + chain->offset, &address))
            break;
        end = &(*end)->next;
    }
    return first;
}

static link_t own(object_t *object, bool is_list) {
    return object ? (link_t){.object = object, .is_list = is_list} : (link_t){.text = "(wild)"};
}

type_t array_of(type_t *element, size_t count) {
    return (type_t){.kind = TYPE_ARRAY,
                    .size = count * element->size,
                    .holds_pointers = element->holds_pointers,
                    .count = count,
                    .element = element};
}

link_t follow_array(graph_t *graph, const pointer_t *pointer, uint64_t address, uint64_t count) {
    type_t *element = type_target(&graph->rules->types, pointer->type);
    if (count > MAX_BYTES / element->size)
        return (link_t){.text = "(too large)"};
    type_t array = array_of(element, count);
    array.has_no_spare = pointer->type->container;
    if (count && holder_of(graph, address, array.size))
        return (link_t){.text = reference_to(graph, address, element->size)};
    g_string_assign(graph->path, pointer->path);
    return own(add_object(graph, address, &array, pointer->depth), false);
}

link_t follow_address(graph_t *graph, const pointer_t *pointer, uint64_t address) {
    type_t *target = type_target(&graph->rules->types, pointer->type);
    if (target->kind == TYPE_CODE) {
        const char *name = program_symbol(graph->program, address);
        return (link_t){.text = name ? name : "(set)"};
    }
    const char *known =
        pointer->count == SINGLE ? reference_to(graph, address, target->size) : NULL;
    if (known)
        return (link_t){.text = known};
    if (target->kind == TYPE_OPAQUE || !target->size)
        return (link_t){.text = "(set)"};
    block_t block = memory_block_at(graph->program->memory, address);
    if (block.status == BLOCK_GONE && pointer->count)
        return (link_t){.text = "(freed)"};
    if (is_full(graph) || pointer->depth >= MAX_DEPTH)
        return (link_t){.text = is_full(graph) ? "(too large)" : "(too deep)"};
    if (pointer->count != SINGLE)
        return follow_array(graph, pointer, address, (uint64_t)pointer->count);
    // A pointer to bytes is a string or a buffer, never one byte.
    if (target->is_char)
        return (link_t){.text = read_text(graph, address, block.size ? block.size : MAX_TEXT)};
    if (target->size == 1 && is_whole_number(target) && pointer->type->is_raw)
        return (link_t){.text = "(set)"};
    const member_t *chain = chain_of(graph, target);
    if (chain && (chain == pointer->onward || g_ascii_strcasecmp(chain->name, "next") == 0))
        return own(add_chain(graph, pointer, address, target, chain), true);
    target = real_class(&graph->rules->types, target, &address);
    g_string_assign(graph->path, pointer->path);
    return own(add_object(graph, address, target, pointer->depth), false);
}

// A container whose keys are pointers waits until nothing else is left. By then, what they point to
// mostly has a path, by which they can be put in an order that no address decides.
static void follow_all(graph_t *graph) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint next = 0, late = 0; next < graph->pointers->len || late < waiting->len;) {
        bool is_late = next == graph->pointers->len;
        pointer_t *pointer = is_late ? waiting->pdata[late++] : graph->pointers->pdata[next++];
        if (pointer->type->kind == TYPE_POINTER)
            pointer->link =
                follow_address(graph, pointer, pointer_in(graph->program, pointer->bytes));
        else if (!is_late && is_keyed_by_pointers(graph, pointer->type))
            g_ptr_array_add(waiting, pointer);
        else
            pointer->link = follow_container(graph, pointer);
    }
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
    if (object && pointer->type->is_raw && pointer->count == SINGLE && !pointer->is_measured &&
        !pointer->link.is_list && !object->type.has_vtable)
        return "if it points to several elements, only the first is read";
    return NULL;
}

static void report_left_out(const graph_t *graph) {
    left_out_t *left_out = &graph->rules->left_out;
    for (guint i = 0; i < graph->roots->len && !graph->rules->has_been_read; i++) {
        const root_t *root = graph->roots->pdata[i];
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

static void add_root(graph_t *graph, const root_t *root) {
    size_t size = size_of_value(&root->value);
    object_t *object =
        new_object(root->value.type, root_address(root, graph->program, 0, size), size);
    object->root = root;
    g_string_assign(graph->path, root->name);
    if (root_read(root, graph->program, object->bytes))
        keep_object(graph, object, size, 0);
    else
        g_clear_pointer(&object, g_free);
    g_ptr_array_add(graph->roots, (gpointer)root);
    g_ptr_array_add(graph->root_objects, object);
}

static void add_locals(graph_t *graph) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < graph->roots->len; i++)
        g_hash_table_add(names, ((root_t *)graph->roots->pdata[i])->name);
    g_autoptr(GArray) locals = stack_locals(graph->program);
    for (guint i = 0; i < locals->len; i++) {
        const variable_t *each = &g_array_index(locals, variable_t, i);
        root_t root = root_of(&graph->rules->types, each, each->name);
        g_string_assign(graph->path, each->name);
        if (root.value.type->kind != TYPE_OPAQUE && root.value.type->size &&
            !strstr(each->name, "::__") && g_hash_table_add(names, (gpointer)each->name) &&
            (graph->rules->everything || !is_ignored(graph->rules, graph->path)))
            g_array_append_val(graph->locals, root);
        else
            root_clear(&root);
    }
    for (guint i = 0; i < graph->locals->len; i++)
        add_root(graph, &g_array_index(graph->locals, root_t, i));
}

graph_t *graph_read(rules_t *rules) {
    graph_t *graph = g_new(graph_t, 1);
    *graph = (graph_t){.rules = rules,
                       .program = rules->types.program,
                       .locals = g_array_new(false, false, sizeof(root_t)),
                       .roots = g_ptr_array_new(),
                       .root_objects = g_ptr_array_new(),
                       .objects = g_ptr_array_new_with_free_func(g_free),
                       .by_address = g_tree_new(compare_addresses),
                       .pointers = g_ptr_array_new_with_free_func(g_free),
                       .by_bytes = g_hash_table_new(NULL, NULL),
                       .texts = g_string_chunk_new(PAGE),
                       .path = g_string_new("")};
    g_array_set_clear_func(graph->locals, root_clear);
    for (guint i = 0; i < rules->roots->len; i++)
        add_root(graph, &g_array_index(rules->roots, root_t, i));
    if (rules->has_locals)
        add_locals(graph);
    follow_all(graph);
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
    g_ptr_array_unref(graph->root_objects);
    g_ptr_array_unref(graph->roots);
    g_array_unref(graph->locals);
    g_free(graph);
}

const GPtrArray *graph_roots(const graph_t *graph) {
    return graph->roots;
}

const object_t *graph_root(const graph_t *graph, guint index) {
    return graph->root_objects->pdata[index];
}

const GPtrArray *graph_objects(const graph_t *graph) {
    return graph->objects;
}

link_t graph_link(const graph_t *graph, const uint8_t *pointer) {
    const pointer_t *found = g_hash_table_lookup(graph->by_bytes, pointer);
    return found ? found->link : (link_t){0};
}
