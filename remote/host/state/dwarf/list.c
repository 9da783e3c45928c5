// Lists a graph through the library's calls, which make a checkpoint or a dump of it.
#include "graph.h"

enum {
    MAX_LISTED_BYTES = 4096 // a longer array of bytes is one value
};

typedef struct {
    const graph_t *graph;
    const rules_t *rules;
    dt_fields_t *fields;
    GString *path; // kept only if something is to be ignored
} listing_t;

static void list_value(listing_t *listing, const member_t *value, const uint8_t *base);

static void list_object(listing_t *listing, const char *name, const object_t *object) {
    list_value(listing, &(member_t){.name = name, .type = (type_t *)&object->type}, object->bytes);
}

static void list_number(dt_fields_t *fields, const member_t *value, const uint8_t *base) {
    uint64_t number = whole_number(value, base);
    const char *word = enumerator_name(value->type, number);
    if (word)
        dt_text(fields, value->name, word);
    else if (value->type->kind == TYPE_SIGNED)
        dt_int(fields, value->name, (int64_t)number);
    else
        dt_uint(fields, value->name, number);
}

double real_at(const uint8_t *bytes, size_t size) {
    union {
        float small;
        double usual;
        long double large;
    } real = {0};
    memcpy(&real, bytes, MIN(size, sizeof real));
    return size == sizeof real.small   ? real.small
           : size == sizeof real.usual ? real.usual
                                       : (double)real.large;
}

// What follows a string's end is left over from longer ones, or was never set. But an array of
// char may as well hold small numbers, zero among them.
static bool is_text(const type_t *array, const char *chars) {
    size_t length = strnlen(chars, array->count);
    if (!array->element->is_char || array->has_no_spare || length == array->count)
        return false;
    for (size_t i = 0; i < length; i++)
        if (g_ascii_iscntrl(chars[i]) && !g_ascii_isspace(chars[i]))
            return false;
    for (size_t i = 1; length == 0 && i < array->count; i++)
        if (chars[i] && g_ascii_iscntrl(chars[i]))
            return false;
    return true;
}

// Adds to the path, and returns whether what it now names is to be listed. The caller cuts it back.
static bool enter(listing_t *listing, const char *member, size_t index) {
    if (!listing->rules->ignore->len)
        return true;
    if (member)
        append_member(listing->path, member);
    else
        append_index(listing->path, index);
    return !is_ignored(listing->rules, listing->path);
}

static void leave(listing_t *listing, size_t length) {
    if (listing->rules->ignore->len)
        g_string_truncate(listing->path, length);
}

// An element that is ignored keeps its place, so that the others keep their numbers.
static void list_element(listing_t *listing, size_t index, const type_t *type,
                         const uint8_t *bytes) {
    size_t length = listing->path->len;
    if (enter(listing, NULL, index))
        list_value(listing, &(member_t){.type = (type_t *)type}, bytes);
    else
        dt_text(listing->fields, NULL, NULL);
    leave(listing, length);
}

static void list_array(listing_t *listing, const char *name, const type_t *type,
                       const uint8_t *bytes) {
    if (is_text(type, (const char *)bytes)) {
        dt_text(listing->fields, name, (const char *)bytes);
    } else if (type->element->size == 1 && is_whole_number(type->element) &&
               type->count > MAX_LISTED_BYTES) {
        dt_bytes(listing->fields, name, bytes, type->count);
    } else {
        dt_list(listing->fields, name);
        for (size_t i = 0; i < type->count; i++)
            list_element(listing, i, type->element, bytes + i * type->element->size);
        dt_end(listing->fields);
    }
}

static void list_struct(listing_t *listing, const char *name, const type_t *type,
                        const uint8_t *bytes) {
    size_t length = listing->path->len;
    if (type->is_wrapper) {
        member_t inner =
            type->members->len ? g_array_index(type->members, member_t, 0) : (member_t){0};
        inner.name = name;
        if (inner.type && is_in_use(&inner, bytes))
            list_value(listing, &inner, bytes);
        else
            dt_text(listing->fields, name, NULL);
        return;
    }
    dt_group(listing->fields, name);
    for (guint i = 0; i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        if (is_in_use(member, bytes) && enter(listing, member->name, 0))
            list_value(listing, member, bytes);
        leave(listing, length);
    }
    dt_end(listing->fields);
}

static void list_map(listing_t *listing, const char *name, const object_t *first) {
    size_t length = listing->path->len;
    dt_group(listing->fields, name);
    for (const object_t *entry = first; entry; entry = entry->next) {
        if (!is_ignored(listing->rules, g_string_append(listing->path, entry->key)))
            list_object(listing, entry->key, entry);
        g_string_truncate(listing->path, length);
    }
    dt_end(listing->fields);
}

static void list_link(listing_t *listing, const char *name, link_t link) {
    if (link.is_map) {
        list_map(listing, name, link.object);
    } else if (!link.object && !link.is_list) {
        dt_text(listing->fields, name, link.text);
    } else if (link.is_list) {
        size_t index = 0;
        dt_list(listing->fields, name);
        for (const object_t *node = link.object; node; node = node->next)
            list_element(listing, index++, &node->type, node->bytes);
        dt_end(listing->fields);
    } else {
        list_object(listing, name, link.object);
    }
}

static void list_value(listing_t *listing, const member_t *value, const uint8_t *base) {
    const uint8_t *bytes = base + value->offset;
    switch (value->type->kind) {
    case TYPE_SIGNED:
    case TYPE_UNSIGNED:
        list_number(listing->fields, value, base);
        break;
    case TYPE_REAL:
        dt_real(listing->fields, value->name, real_at(bytes, value->type->size));
        break;
    case TYPE_ARRAY:
        list_array(listing, value->name, value->type, bytes);
        break;
    case TYPE_STRUCT:
        list_struct(listing, value->name, value->type, bytes);
        break;
    default:
        list_link(listing, value->name, graph_link(listing->graph, bytes));
    }
}

void graph_list(const graph_t *graph, const rules_t *rules, dt_fields_t *fields) {
    g_autoptr(GString) path = g_string_new("");
    listing_t listing = {.graph = graph, .rules = rules, .fields = fields, .path = path};
    for (guint i = 0; i < graph_roots(graph)->len; i++) {
        const root_t *root = graph_roots(graph)->pdata[i];
        const object_t *object = graph_root(graph, i);
        member_t value = root->value;
        value.name = root->name;
        g_string_assign(path, root->name);
        if (object)
            list_value(&listing, &value, object->bytes);
        else
            dt_text(fields, root->name, NULL);
    }
}
