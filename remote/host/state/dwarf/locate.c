// Passes on each value of a graph with its place in the game's memory and in its source. It takes
// one object at a time, in the order in which the graph met them, and so follows no pointer itself.
#include "graph.h"

#include <dwarf.h>
#include <inttypes.h>

// A map or a picture would swamp the few values that matter. Both limits were chosen by judgement.
enum {
    MAX_SEPARATE_VALUES = 1024, // an array with more values, and no pointer, is one leaf
    MAX_LEAF_BYTES = 1 << 20    // a larger leaf is left out
};

typedef struct {
    const graph_t *graph;
    const rules_t *rules;
    leaf_fn *found;
    void *user;
    const object_t *object;
    GString *path;
    bool is_ignored;
    GArray *declarations; // declaration_t, that lead to the value within its object
} walk_t;

static void walk_value(walk_t *walk, const member_t *value, const uint8_t *base);

static void push_declaration(walk_t *walk, declared_t as, const char *owner, const char *name,
                             Dwarf_Die die) {
    if (!die.addr) // it is a library's
        return;
    declaration_t declaration = {.as = as, .owner = owner, .name = name};
    Dwarf_Die unit;
    Dwarf_Attribute folder;
    if (dwarf_diecu(&die, &unit, NULL, NULL))
        declaration.folder = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &folder));
    declaration.file = declaring_file(&die);
    dwarf_decl_line(&die, &declaration.line);
    g_array_append_val(walk->declarations, declaration);
}

static void pass_on(const walk_t *walk, const member_t *value, const uint8_t *base,
                    const char *text) {
    const uint8_t *bytes = base + value->offset;
    const object_t *object = walk->object;
    size_t offset = (size_t)(bytes - object->bytes);
    uint64_t address = object->address ? object->address + offset : 0;
    if (!address && object->root)
        address =
            root_address(object->root, walk->rules->types.program, offset, size_of_value(value));
    leaf_t leaf = {.path = walk->path->str,
                   .text = text,
                   .address = address,
                   .first_bit = value->first_bit,
                   .size = size_of_value(value),
                   .bytes = value->type->holds_pointers ? NULL : bytes,
                   .is_real = value->type->kind == TYPE_REAL,
                   .is_behind_pointer = !object->root,
                   .is_ignored = walk->is_ignored,
                   .declarations = (const declaration_t *)(void *)walk->declarations->data,
                   .declaration_count = walk->declarations->len};
    if (leaf.size <= MAX_LEAF_BYTES && address)
        walk->found(walk->user, &leaf);
}

static void walk_number(const walk_t *walk, const member_t *value, const uint8_t *base) {
    char text[32];
    if (value->type->kind == TYPE_REAL)
        g_snprintf(text, sizeof text, "%.9g", real_at(base + value->offset, value->type->size));
    else if (value->type->kind == TYPE_SIGNED)
        g_snprintf(text, sizeof text, "%" PRId64, (int64_t)whole_number(value, base));
    else
        g_snprintf(text, sizeof text, "%" PRIu64, whole_number(value, base));
    pass_on(walk, value, base, text);
}

static void walk_pointer(const walk_t *walk, const member_t *value, const uint8_t *base) {
    link_t link = graph_link(walk->graph, base + value->offset);
    if (link.is_list) {
        pass_on(walk, value, base, link.object ? "(set)" : "0");
    } else if (link.object) {
        // What it points to has the same path, so that alone is the leaf if it has no parts.
        type_kind_t kind = link.object->type.kind;
        if (kind == TYPE_STRUCT || kind == TYPE_ARRAY)
            pass_on(walk, value, base, "(set)");
    } else if (link.text && *link.text != '(') {
        g_autofree char *text = g_strconcat("(", link.text, ")", NULL);
        pass_on(walk, value, base, text);
    } else {
        pass_on(walk, value, base, link.text ? link.text : "0");
    }
}

static size_t count_values(const type_t *type) {
    if (type->kind == TYPE_ARRAY)
        return type->element->size == 1 ? 1 : type->count * count_values(type->element);
    if (type->kind != TYPE_STRUCT)
        return 1;
    size_t count = 0;
    for (guint i = 0; i < type->members->len; i++)
        count += count_values(g_array_index(type->members, member_t, i).type);
    return count;
}

static bool is_all_zeros(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            return false;
    return true;
}

static void walk_array(walk_t *walk, const member_t *value, const uint8_t *base) {
    const type_t *type = value->type;
    const uint8_t *bytes = base + value->offset;
    bool is_bulky = type->element->size == 1 || count_values(type) > MAX_SEPARATE_VALUES;
    if (is_bulky && type->size && !type->holds_pointers) {
        pass_on(walk, value, base, is_all_zeros(bytes, type->size) ? "0" : "(set)");
        return;
    }
    size_t length = walk->path->len;
    for (size_t i = 0; i < type->count; i++) {
        append_index(walk->path, i);
        walk_value(walk, &(member_t){.type = type->element}, bytes + i * type->element->size);
        g_string_truncate(walk->path, length);
    }
}

static void walk_struct(walk_t *walk, const type_t *type, const uint8_t *bytes) {
    static type_t no_value = {.size = 1, .holds_pointers = true};
    size_t length = walk->path->len;
    for (guint i = 0; i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        const char *owner = member->owner ? member->owner : type->name;
        guint declared = walk->declarations->len;
        if (!is_in_use(member, bytes)) {
            if (type->is_wrapper) // it is listed as null, and its tag says so
                pass_on(walk,
                        &(member_t){.type = &no_value,
                                    .offset = member->offset + (size_t)member->guard->tag_offset},
                        bytes, "0");
            continue;
        }
        append_member(walk->path, member->name);
        push_declaration(walk, DECLARED_MEMBER, owner, member->name, member->die);
        walk_value(walk, member, bytes);
        g_array_set_size(walk->declarations, declared);
        g_string_truncate(walk->path, length);
    }
}

static void walk_value(walk_t *walk, const member_t *value, const uint8_t *base) {
    bool was_ignored = walk->is_ignored;
    walk->is_ignored = was_ignored || is_ignored(walk->rules, walk->path);
    switch (value->type->kind) {
    case TYPE_SIGNED:
    case TYPE_UNSIGNED:
    case TYPE_REAL:
        walk_number(walk, value, base);
        break;
    case TYPE_ARRAY:
        walk_array(walk, value, base);
        break;
    case TYPE_STRUCT:
        walk_struct(walk, value->type, base + value->offset);
        break;
    default:
        walk_pointer(walk, value, base);
    }
    walk->is_ignored = was_ignored;
}

static void walk_object(walk_t *walk, const object_t *object) {
    const root_t *root = object->root;
    walk->object = object;
    g_string_assign(walk->path, object->path);
    g_array_set_size(walk->declarations, 0);
    if (root && root->value.die.addr) {
        const char *name = root->as == DECLARED_MEMBER ? root->value.name : root->name;
        push_declaration(walk, root->as, root->value.owner, name, root->value.die);
    }
    member_t whole = {.type = (type_t *)&object->type};
    walk_value(walk, root ? &root->value : &whole, object->bytes);
}

void graph_locate(const graph_t *graph, const rules_t *rules, leaf_fn *found, void *user) {
    g_autoptr(GString) path = g_string_new("");
    g_autoptr(GArray) declarations = g_array_new(false, false, sizeof(declaration_t));
    walk_t walk = {graph, rules, found, user, .path = path, .declarations = declarations};
    const GPtrArray *objects = graph_objects(graph);
    for (guint i = 0; i < objects->len; i++)
        walk_object(&walk, objects->pdata[i]);
}
