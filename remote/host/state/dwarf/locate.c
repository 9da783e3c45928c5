// Finds where a listed value lies in the game's memory. It follows the value's path through a
// graph by the same rules as list.c, so lists, vectors and derived classes are found as listed.
#include "graph.h"

// A value on the way, within an object's copy.
typedef struct {
    const object_t *object; // NULL if the path leads nowhere
    size_t offset;
    member_t value; // its type, and its bits
    bool is_list;   // then `object` is the first node
} cursor_t;

static cursor_t whole(const object_t *object) {
    if (!object)
        return (cursor_t){0};
    return (cursor_t){.object = object, .value.type = (type_t *)&object->type};
}

// A pointer that owns an object is listed as that object. Any other one is a value itself.
static cursor_t through_pointer(const graph_t *graph, cursor_t at) {
    while (at.object && !at.is_list &&
           (at.value.type->kind == TYPE_POINTER || at.value.type->kind == TYPE_VECTOR)) {
        link_t link = graph_link(graph, at.object->bytes + at.offset);
        if (!link.object)
            break;
        at = whole(link.object);
        at.is_list = link.is_list;
    }
    return at;
}

static cursor_t element_of(cursor_t at, uint64_t index) {
    if (at.is_list) {
        const object_t *node = at.object;
        for (; node && index; index--)
            node = node->next;
        return whole(node);
    }
    const type_t *array = at.value.type;
    if (array->kind != TYPE_ARRAY || index >= array->count)
        return (cursor_t){0};
    return (cursor_t){.object = at.object,
                      .offset = at.offset + index * array->element->size,
                      .value.type = array->element};
}

static cursor_t member_of(cursor_t at, const char *name) {
    const member_t *member = at.is_list ? NULL : type_member(at.value.type, name);
    if (!member)
        return (cursor_t){0};
    return (cursor_t){.object = at.object, .offset = at.offset + member->offset, .value = *member};
}

// Takes one ".member" or "[index]" off the front of `*rest`.
static cursor_t step_into(cursor_t at, const char **rest) {
    const char *start = *rest + 1;
    if (**rest == '.') {
        g_autofree char *name = g_strndup(start, strcspn(start, ".["));
        *rest = start + strlen(name);
        return member_of(at, name);
    }
    char *end;
    uint64_t index = g_ascii_strtoull(start, &end, 10);
    if (**rest != '[' || !g_ascii_isdigit(*start) || *end != ']')
        return (cursor_t){0};
    *rest = end + 1;
    return element_of(at, index);
}

bool graph_locate(const graph_t *graph, const rules_t *rules, const char *path, location_t *found) {
    // Several roots may start the path, such as "world" and "world.level".
    for (guint i = 0; i < rules->roots->len; i++) {
        const root_t *root = &g_array_index(rules->roots, root_t, i);
        if (!g_str_has_prefix(path, root->name))
            continue;
        const char *rest = path + strlen(root->name);
        cursor_t at = {.object = graph_root(graph, i), .value = root->value};
        at = through_pointer(graph, at);
        while (at.object && *rest)
            at = through_pointer(graph, step_into(at, &rest));
        if (at.object) {
            *found = (location_t){at.object->address + at.offset, size_of_value(&at.value)};
            return true;
        }
    }
    return false;
}
