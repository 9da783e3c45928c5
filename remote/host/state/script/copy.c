#include "copy.h"

enum {
    LARGEST_ARRAY = 1 << 27 // bytes. The shim makes none so large
};

void copy_open(copy_t *copy) {
    *copy = (copy_t){.roots = g_array_new(false, false, sizeof(copied_root_t)),
                     .objects = g_array_new(false, false, sizeof(copied_object_t)),
                     .entries = g_array_new(false, false, sizeof(copied_entry_t)),
                     .texts = g_array_new(true, false, 1),
                     .variables = g_array_new(false, false, sizeof(script_variable_t))};
}

void copy_close(copy_t *copy) {
    GArray *arrays[] = {copy->roots, copy->objects, copy->entries, copy->texts, copy->variables};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
}

static bool fetch_array(GArray *array, copied_array_t from, memory_t *memory) {
    size_t size = g_array_get_element_size(array);
    if (from.count > LARGEST_ARRAY / size)
        return false;
    g_array_set_size(array, (guint)from.count);
    return !from.count || memory_read(memory, from.address, array->data, from.count * size);
}

static bool is_sound_value(const copy_t *copy, copied_t value) {
    if (value.kind == COPIED_OBJECT)
        return value.index < copy->objects->len;
    return value.kind < COPIED_OBJECT ||
           (value.kind <= COPIED_NAME && value.index < copy->texts->len &&
            value.size < copy->texts->len - value.index);
}

static bool is_sound(const copy_t *copy) {
    bool is_all = true;
    for (guint i = 0; i < copy->roots->len; i++) {
        const copied_root_t *root = &g_array_index(copy->roots, copied_root_t, i);
        is_all &= root->name.kind == COPIED_NAME && is_sound_value(copy, root->name) &&
                  is_sound_value(copy, root->value);
    }
    for (guint i = 0; i < copy->objects->len; i++) {
        const copied_object_t *object = &g_array_index(copy->objects, copied_object_t, i);
        is_all &= (uint64_t)object->first + object->count <= copy->entries->len;
    }
    for (guint i = 0; i < copy->entries->len; i++)
        is_all &= is_sound_value(copy, entry_in_copy(copy, i)->key) &&
                  is_sound_value(copy, entry_in_copy(copy, i)->value);
    return is_all;
}

static int compare(uint64_t ours, uint64_t theirs) {
    return (ours > theirs) - (ours < theirs);
}

static int by_name(const void *a, const void *b) {
    const script_variable_t *ours = a;
    const script_variable_t *theirs = b;
    int order = strcmp(ours->name, theirs->name);
    order = order ? order : compare(ours->kind, theirs->kind);
    return order ? order : compare(ours->position, theirs->position);
}

// The first variable owns what several hold. A global outlasts a local, and an outer function's
// local outlasts an inner one's.
static int by_permanence(const void *a, const void *b) {
    const script_variable_t *ours = a;
    const script_variable_t *theirs = b;
    if (ours->is_global != theirs->is_global)
        return ours->is_global ? -1 : 1;
    int order = compare(ours->kind, theirs->kind);
    if (!order && ours->kind == ROOT_LOCAL)
        return compare(ours->position, theirs->position);
    return order ? order : strcmp(ours->name, theirs->name);
}

// Each closure has upvalues of its own, so one name may stand for many. They become a set.
static copied_t set_of(copy_t *copy, const script_variable_t *namesakes, guint count) {
    copied_object_t set = {SHAPE_SET, copy->entries->len, count};
    for (guint i = 0; i < count; i++)
        g_array_append_vals(copy->entries, &(copied_entry_t){.value = namesakes[i].value}, 1);
    g_array_append_val(copy->objects, set);
    return (copied_t){.kind = COPIED_OBJECT, .index = copy->objects->len - 1};
}

static void merge_namesakes(copy_t *copy) {
    script_variable_t *all = (script_variable_t *)(void *)copy->variables->data;
    guint kept = 0;
    for (guint first = 0, end = 0; first < copy->variables->len; first = end) {
        script_variable_t merged = all[first];
        for (; end < copy->variables->len && g_str_equal(all[end].name, merged.name); end++)
            merged.is_global |= all[end].is_global;
        if (merged.kind >= ROOT_UPVALUE && end - first > 1 && strstr(merged.name, "::"))
            merged.value = set_of(copy, &all[first], end - first);
        all[kept++] = merged;
    }
    g_array_set_size(copy->variables, kept);
}

static void find_variables(copy_t *copy) {
    for (guint i = 0; i < copy->roots->len; i++) {
        const copied_root_t *root = &g_array_index(copy->roots, copied_root_t, i);
        script_variable_t variable = {.name = text_in_copy(copy, root->name),
                                      .value = root->value,
                                      .kind = (root_kind_t)root->kind,
                                      .position = i,
                                      .is_global =
                                          root->kind != ROOT_LOCAL && root->kind != ROOT_FOREIGN};
        g_array_append_val(copy->variables, variable);
    }
    g_array_sort(copy->variables, by_name);
    merge_namesakes(copy);
    g_array_sort(copy->variables, by_permanence);
}

bool copy_fetch(copy_t *copy, memory_t *memory) {
    uint64_t address = memory_exposed(memory)->objects;
    copied_header_t *header = &copy->header;
    if (!address || !memory_read(memory, address, header, sizeof *header))
        return false;
    g_array_set_size(copy->variables, 0);
    header->is_too_large = header->is_too_large ||
                           !fetch_array(copy->roots, header->roots, memory) ||
                           !fetch_array(copy->objects, header->objects, memory) ||
                           !fetch_array(copy->entries, header->entries, memory) ||
                           !fetch_array(copy->texts, header->texts, memory) || !is_sound(copy);
    if (!header->is_too_large)
        find_variables(copy);
    return true;
}
