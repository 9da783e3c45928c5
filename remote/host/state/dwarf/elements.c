// Adds a container's elements to the graph. Those of a map are named by their keys. Where addresses
// or a hash function decide their order, they are sorted by what they hold.
#include "graph_private.h"

#include "classes.h"
#include "container.h"

#include <inttypes.h>

enum {
    SPELT_POINTERS = 2, // how many are followed to spell a key. Chosen by judgement
    SPELT_ELEMENTS = 64,
    LONGEST_KEY = 80 // in a path. The rest of it becomes a hash
};

typedef struct {
    entry_t entry;
    const char *key, *value; // spelt out, where they are needed
} element_t;

// ---- Spelling a key ----------------------------------------------------------------------------

static void spell(graph_t *graph, GString *out, const member_t *value, const uint8_t *base,
                  int hops);

static void spell_at(graph_t *graph, GString *out, type_t *type, uint64_t address, int hops) {
    g_autofree uint8_t *bytes = g_malloc(type->size);
    if (type->size && memory_read(graph->program->memory, address, bytes, type->size))
        spell(graph, out, &(member_t){.type = type}, bytes, hops);
}

static void spell_pointer(graph_t *graph, GString *out, type_t *type, uint64_t address, int hops) {
    type_t *target = type_target(&graph->rules->types, type);
    const char *known = reference_to(graph, address, target->size);
    if (known || !address) {
        g_string_append(out, known ? known : "null");
    } else if (target->is_char) {
        g_string_append(out, read_text(graph, address, MAX_TEXT));
    } else if (hops && memory_block_at(graph->program->memory, address).status != BLOCK_GONE) {
        target = real_class(&graph->rules->types, target, &address);
        spell_at(graph, out, target, address, hops - 1);
    }
}

// NULL unless it holds text that a C string can hold too.
static const char *text_in(graph_t *graph, type_t *type, const uint8_t *bytes,
                           contents_t contents) {
    if (!type->container->is_text || type_target(&graph->rules->types, type)->size != 1 ||
        contents.count > MAX_TEXT)
        return NULL;
    char text[MAX_TEXT + 1];
    if (contents.kind == CONTENTS_WITHIN)
        memcpy(text, bytes + contents.address, contents.count);
    else if (contents.count &&
             !memory_read(graph->program->memory, contents.address, text, contents.count))
        return "(wild)";
    text[contents.count] = '\0';
    return strlen(text) == contents.count ? keep_text(graph, text) : NULL;
}

static void spell_container(graph_t *graph, GString *out, type_t *type, const uint8_t *bytes,
                            int hops) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(entry_t));
    type_t *element = type_target(&graph->rules->types, type);
    contents_t contents = contents_in(&graph->rules->types, type, bytes, entries, SPELT_ELEMENTS);
    const char *text = text_in(graph, type, bytes, contents);
    if (text) {
        g_string_append(out, text);
    } else if (contents.kind == CONTENTS_ONE) {
        spell_pointer(graph, out, type, contents.address, hops);
    } else if (contents.kind == CONTENTS_SPAN && hops) {
        type_t array = array_of(element, MIN(contents.count, SPELT_ELEMENTS));
        spell_at(graph, out, &array, contents.address, hops - 1);
    } else if (contents.kind == CONTENTS_WITHIN) {
        type_t array = array_of(element, contents.count);
        spell(graph, out, &(member_t){.type = &array}, bytes + contents.address, hops);
    }
}

static void spell_number(GString *out, const member_t *value, const uint8_t *base) {
    uint64_t number = whole_number(value, base);
    if (enumerator_name(value->type, number))
        g_string_append(out, enumerator_name(value->type, number));
    else if (value->type->kind == TYPE_SIGNED)
        g_string_append_printf(out, "%" PRId64, (int64_t)number);
    else
        g_string_append_printf(out, "%" PRIu64, number);
}

static void spell_parts(graph_t *graph, GString *out, const type_t *type, const uint8_t *bytes,
                        int hops) {
    bool is_array = type->kind == TYPE_ARRAY;
    const char *comma = "";
    g_string_append(out, type->is_wrapper ? "" : "(");
    for (size_t i = 0; i < (is_array ? type->count : type->members->len); i++) {
        member_t part = is_array
                            ? (member_t){.type = type->element, .offset = i * type->element->size}
                            : g_array_index(type->members, member_t, i);
        if (!is_in_use(&part, bytes))
            continue;
        g_string_append(g_string_append(out, comma), part.guard ? part.name : "");
        spell(graph, out, &part, bytes, hops);
        comma = ",";
    }
    g_string_append(out, type->is_wrapper ? "" : ")");
}

static void spell(graph_t *graph, GString *out, const member_t *value, const uint8_t *base,
                  int hops) {
    type_t *type = value->type;
    const uint8_t *bytes = base + value->offset;
    if (is_whole_number(type))
        spell_number(out, value, base);
    else if (type->kind == TYPE_REAL)
        g_string_append_printf(out, "%.17g", real_at(bytes, type->size));
    else if (type->kind == TYPE_ARRAY && type->element->is_char)
        g_string_append_len(out, (const char *)bytes,
                            (gssize)strnlen((const char *)bytes, type->count));
    else if (type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT)
        spell_parts(graph, out, type, bytes, hops);
    else if (type->kind == TYPE_POINTER)
        spell_pointer(graph, out, type, pointer_in(graph->program, bytes), hops);
    else if (type->kind == TYPE_CONTAINER)
        spell_container(graph, out, type, bytes, hops);
}

static const char *spelt(graph_t *graph, type_t *type, uint64_t address) {
    g_autoptr(GString) out = g_string_new("");
    spell_at(graph, out, type, address, SPELT_POINTERS);
    if (out->len > LONGEST_KEY) {
        guint hash = g_string_hash(out);
        g_string_append_printf(g_string_truncate(out, LONGEST_KEY), "...%08x", hash);
    }
    // A bracket would end the key in a path.
    return keep_text(graph, g_strdelimit(g_strdelimit(out->str, "[", '('), "]", ')'));
}

// ---- Adding the elements -----------------------------------------------------------------------

bool is_keyed_by_pointers(graph_t *graph, type_t *container) {
    types_t *types = &graph->rules->types;
    if (!container->container->is_sorted && !container->container->is_unordered)
        return false;
    const type_t *key = type_of_key(types, container);
    key = key ? key : type_target(types, container);
    return key->holds_pointers && !(key->container && key->container->is_text);
}

static int by_content(const void *left, const void *right) {
    const element_t *a = left;
    const element_t *b = right;
    int order = strverscmp(a->key, b->key);
    return order ? order : strverscmp(a->value, b->value);
}

static GArray *ordered_elements(graph_t *graph, type_t *type, const GArray *entries) {
    type_t *key = type_of_key(&graph->rules->types, type);
    type_t *value = type_target(&graph->rules->types, type);
    bool needs_order = type->container->is_unordered || is_keyed_by_pointers(graph, type);
    GArray *elements = g_array_sized_new(false, false, sizeof(element_t), entries->len);
    for (guint i = 0; i < entries->len; i++) {
        entry_t entry = g_array_index(entries, entry_t, i);
        element_t element = {entry, key ? spelt(graph, key, entry.key) : "",
                             needs_order && !key ? spelt(graph, value, entry.value) : ""};
        g_array_append_val(elements, element);
    }
    if (!needs_order)
        return elements;
    g_array_sort(elements, by_content);
    element_t *all = (element_t *)(void *)elements->data;
    for (guint i = 1; key && i < elements->len; i++) // the values of one key have no order either
        if (strcmp(all[i - 1].key, all[i].key) == 0)
            for (guint n = i - 1; n <= i; n++)
                all[n].value = spelt(graph, value, all[n].entry.value);
    g_array_sort(elements, by_content);
    return elements;
}

static link_t add_elements(graph_t *graph, const pointer_t *pointer, const GArray *entries) {
    type_t *type = type_target(&graph->rules->types, pointer->type);
    g_autoptr(GArray) elements = ordered_elements(graph, pointer->type, entries);
    link_t link = {.is_list = true, .is_map = pointer->type->container->key.addr != NULL};
    object_t **end = &link.object;
    for (guint i = 0, repeats = 0; i < elements->len; i++, end = &(*end)->next) {
        const element_t *element = &g_array_index(elements, element_t, i);
        GString *path = g_string_assign(graph->path, pointer->path);
        size_t length = path->len;
        repeats = i && strcmp(element[-1].key, element->key) == 0 ? repeats + 1 : 0;
        if (!link.is_map)
            append_index(path, i);
        else if (repeats)
            g_string_append_printf(path, "[%s #%u]", element->key, repeats + 1);
        else
            g_string_append_c(g_string_append(g_string_append_c(path, '['), element->key), ']');
        const char *key = link.is_map ? keep_text(graph, path->str + length) : NULL;
        if (is_full(graph))
            return (link_t){.text = "(too large)"};
        if (!(*end = add_object(graph, element->entry.value, type, pointer->depth + 1)))
            return (link_t){.text = "(wild)"};
        (*end)->key = key;
    }
    return link;
}

// Makes an array of elements that do not lie in the game's memory as such.
static link_t add_copy(graph_t *graph, const pointer_t *pointer, contents_t contents) {
    type_t array = array_of(type_target(&graph->rules->types, pointer->type), contents.count);
    array.has_no_spare = true;
    if (contents.count > MAX_BYTES)
        return (link_t){.text = "(too large)"};
    object_t *object = new_object(&array, 0, array.size);
    if (contents.kind == CONTENTS_WITHIN)
        memcpy(object->bytes, pointer->bytes + contents.address, array.size);
    if (contents.kind == CONTENTS_SPAN &&
        !memory_read(graph->program->memory, contents.address, object->bytes, array.size))
        memset(object->bytes, 0, array.size);
    for (size_t i = 0; contents.kind == CONTENTS_BITS && i < array.size; i++) {
        uint8_t byte = 0;
        memory_read(graph->program->memory, contents.address + i / 8, &byte, 1);
        object->bytes[i] = byte >> i % 8 & 1;
    }
    g_string_assign(graph->path, pointer->path);
    return (link_t){.object = keep_object(graph, object, array.size, pointer->depth)};
}

link_t follow_container(graph_t *graph, const pointer_t *pointer) {
    const type_t *element = type_target(&graph->rules->types, pointer->type);
    if (element->kind == TYPE_OPAQUE || !element->size)
        return (link_t){.text = "(not followed)"};
    if (is_full(graph) || pointer->depth >= MAX_DEPTH)
        return (link_t){.text = is_full(graph) ? "(too large)" : "(too deep)"};
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(entry_t));
    size_t room = MAX_OBJECTS - graph->objects->len;
    contents_t contents =
        contents_in(&graph->rules->types, pointer->type, pointer->bytes, entries, room);
    const char *text = text_in(graph, pointer->type, pointer->bytes, contents);
    if (text || entries->len > room || contents.kind == CONTENTS_WILD)
        return (link_t){.text = text ? text : entries->len > room ? "(too large)" : "(wild)"};
    switch (contents.kind) {
    case CONTENTS_SPAN:
        if (pointer->type->container->is_text && contents.count < MAX_TEXT) // it may lie within
            return add_copy(graph, pointer, contents);
        return follow_array(graph, pointer, contents.address, contents.count);
    case CONTENTS_ONE:
        return contents.address ? follow_address(graph, pointer, contents.address) : (link_t){0};
    case CONTENTS_ENTRIES:
        return add_elements(graph, pointer, entries);
    default:
        return add_copy(graph, pointer, contents);
    }
}
