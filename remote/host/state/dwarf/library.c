#include "library.h"

#include <dwarf.h>

enum {
    DEEPEST_MEMBER = 12 // levels of bases and members. A variant in libstdc++ has eight
};

// ---- Looking into a type -----------------------------------------------------------------------

static Dwarf_Die definition_of(Dwarf_Die die) {
    Dwarf_Attribute signature;
    if (die.addr && dwarf_peel_type(&die, &die) == 0)
        dwarf_formref_die(dwarf_attr(&die, DW_AT_signature, &signature), &die);
    return die;
}

static bool is_part(Dwarf_Die *die) {
    int tag = dwarf_tag(die);
    return (tag == DW_TAG_member && !dwarf_hasattr(die, DW_AT_declaration)) ||
           tag == DW_TAG_inheritance || tag == DW_TAG_variant_part || tag == DW_TAG_variant;
}

static bool find_at_depth(Dwarf_Die type, const char *name, int depth, size_t *offset,
                          Dwarf_Die *found) {
    Dwarf_Die die;
    for (bool more = type.addr && first_child(&type, &die); more; more = next_sibling(&die)) {
        if (!is_part(&die))
            continue;
        bool has_type = dwarf_tag(&die) == DW_TAG_member || dwarf_tag(&die) == DW_TAG_inheritance;
        Dwarf_Die inner = has_type ? definition_of(type_die(&die)) : die;
        if (depth ? find_at_depth(inner, name, depth - 1, offset, found)
                  : g_strcmp0(dwarf_diename(&die), name) == 0) {
            *offset += number_of(&die, DW_AT_data_member_location, 0);
            if (found && !depth)
                *found = inner;
            return true;
        }
    }
    return false;
}

bool find_member(Dwarf_Die *type, const char *name, size_t *offset, Dwarf_Die *found) {
    for (int depth = 0; depth <= DEEPEST_MEMBER; depth++)
        if (find_at_depth(definition_of(*type), name, depth, offset, found))
            return true;
    return false;
}

bool is_template(Dwarf_Die *die, const char *names) {
    const char *own = dwarf_diename(die);
    size_t length = own ? strcspn(own, "<") : 0;
    for (const char *at = names; length && own[length] && *at; at += strspn(at, " ")) {
        if (strcspn(at, " ") == length && strncmp(at, own, length) == 0)
            return true;
        at += strcspn(at, " ");
    }
    return false;
}

Dwarf_Die template_argument(Dwarf_Die *die, unsigned index) {
    Dwarf_Die each;
    for (bool more = first_child(die, &each); more; more = next_sibling(&each)) {
        if (dwarf_tag(&each) == DW_TAG_GNU_template_parameter_pack)
            return template_argument(&each, index);
        if (dwarf_tag(&each) == DW_TAG_template_type_parameter && !index--)
            return type_die(&each);
    }
    return (Dwarf_Die){0};
}

type_t wrapper_type(Dwarf_Die *die, member_t member) {
    type_t type = new_struct(die);
    member.name = "";
    add_member(&type, member);
    type.is_wrapper = true;
    if (member.type->kind == TYPE_OPAQUE)
        type.kind = TYPE_OPAQUE;
    return type;
}

type_t container_type(types_t *types, Dwarf_Die *die, Dwarf_Die element, container_t container) {
    return (type_t){.kind = TYPE_CONTAINER,
                    .size = number_of(die, DW_AT_byte_size, 0),
                    .alignment = types->program->pointer_size,
                    .holds_pointers = true,
                    .target = element,
                    .container = keep_part(types, g_memdup2(&container, sizeof container))};
}

bool is_plain_library_struct(Dwarf_Die *die) {
    return is_template(die, "pair __pair_base");
}

// ---- Containers --------------------------------------------------------------------------------

// `names` are templates. The shape's two places lie so many words after two of their members.
typedef struct {
    const char *names, *first, *second;
    shape_t shape;
    int first_words, second_words;
    int head_words, head_bytes; // of a node
} layout_t;

#define ORDERED "map multimap set multiset"
#define UNORDERED "unordered_map unordered_multimap unordered_set unordered_multiset"

static const layout_t layouts[] = {
    // libstdc++
    {"vector", "_M_start", "_M_offset", SHAPE_BITS_BY_END, 0, 0, 0, 0},
    {"vector", "_M_start", "_M_finish", SHAPE_SPAN_BY_END, 0, 0, 0, 0},
    {"basic_string_view", "_M_str", "_M_len", SHAPE_SPAN, 0, 0, 0, 0},
    {"span", "_M_ptr", "_M_extent_value", SHAPE_SPAN, 0, 0, 0, 0},
    {"valarray", "_M_data", "_M_size", SHAPE_SPAN, 0, 0, 0, 0},
    {"deque", "_M_start", "_M_finish", SHAPE_DEQUE_BY_ENDS, 0, 0, 0, 0},
    {"list", "_M_node", "_M_node", SHAPE_RING, 0, 2, 2, 0},
    {"forward_list", "_M_head", "_M_head", SHAPE_CHAIN, 0, 0, 1, 0},
    {ORDERED, "_M_header", "_M_header", SHAPE_TREE_LEFT_THIRD, 1, 0, 4, 0},
    {UNORDERED, "_M_before_begin", "_M_before_begin", SHAPE_CHAIN, 0, 0, 1, 0},
    // libc++, whose members have other names from version 20 on, but the same places
    {"vector", "__begin_", "__end_", SHAPE_SPAN_BY_END, 0, 0, 0, 0},
    {"vector", "__begin_", "__size_", SHAPE_BITS, 0, 0, 0, 0},
    {"basic_string_view span", "__data", "__size", SHAPE_SPAN, 0, 0, 0, 0},
    {"basic_string_view span", "__data_", "__size_", SHAPE_SPAN, 0, 0, 0, 0},
    {"valarray", "__begin_", "__end_", SHAPE_SPAN_BY_END, 0, 0, 0, 0},
    {"deque", "__map_", "__start_", SHAPE_DEQUE, 1, 0, 0, 0},
    {"list", "__end_", "__end_", SHAPE_RING_NEXT_SECOND, 1, 2, 2, 0},
    {"forward_list", "__before_begin_", "__before_begin_", SHAPE_CHAIN, 0, 0, 1, 0},
    {ORDERED, "__begin_node_", "__begin_node_", SHAPE_TREE, 1, 0, 3, 1},
    {UNORDERED, "__bucket_list_", "__bucket_list_", SHAPE_CHAIN, 2, 0, 2, 0},
};

static bool has_layout(types_t *types, Dwarf_Die *die, const layout_t *layout, type_t *type) {
    size_t word = types->program->pointer_size;
    container_t container = {.shape = layout->shape,
                             .first = (size_t)layout->first_words * word,
                             .second = (size_t)layout->second_words * word,
                             .head = (size_t)layout->head_words * word + (size_t)layout->head_bytes,
                             .is_unordered = is_template(die, UNORDERED),
                             .is_text = is_template(die, "basic_string_view")};
    if (!is_template(die, layout->names) ||
        !find_member(die, layout->first, &container.first, NULL) ||
        !find_member(die, layout->second, &container.second, NULL))
        return false;
    bool is_map = is_template(die, "map multimap unordered_map unordered_multimap");
    container.is_sorted = is_template(die, ORDERED);
    if (is_map)
        container.key = template_argument(die, 0);
    *type = container_type(types, die, template_argument(die, is_map), container);
    return true;
}

// Known by its name alone: a compiler may leave its definition to the library's own debug info.
static type_t string_type(types_t *types, Dwarf_Die *die) {
    size_t word = types->program->pointer_size;
    size_t unused = 0;
    bool is_libcxx = strstr(dwarf_diename(die), "std::__1::") ||
                     find_member(die, "__r_", &unused, NULL) ||
                     find_member(die, "__rep_", &unused, NULL);
    container_t container = {.shape = is_libcxx ? SHAPE_SHORT_OR_LONG : SHAPE_SPAN,
                             .is_text = true};
    if (!is_libcxx) {
        find_member(die, "_M_p", &container.first, NULL);
        container.second = container.first + word;
    }
    type_t type = container_type(types, die, template_argument(die, 0), container);
    if (!type.size)
        type.size = is_libcxx ? 3 * word : 2 * word + 16;
    if (!type.target.addr && g_str_has_prefix(dwarf_diename(die), "basic_string<char,"))
        type.element = keep_type(types, (type_t){.kind = TYPE_SIGNED, .size = 1, .is_char = true});
    if (!is_libcxx && type.size < 2 * word) // the old ABI, which keeps the length elsewhere
        type.kind = TYPE_OPAQUE;
    return type;
}

// ---- Types that hold their values themselves ---------------------------------------------------

static bool wraps_member(types_t *types, Dwarf_Die *die, type_t *type) {
    static const char *const wrappers[][2] = {
        {"array", "_M_elems"},        {"array", "__elems_"},   {"stack queue priority_queue", "c"},
        {"atomic", "_M_i"},           {"atomic", "__a_value"}, {"reference_wrapper", "_M_data"},
        {"reference_wrapper", "__f_"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
        member_t member = {0};
        Dwarf_Die inner;
        if (is_template(die, wrappers[i][0]) &&
            find_member(die, wrappers[i][1], &member.offset, &inner)) {
            member.type = type_from(types, &inner);
            *type = wrapper_type(die, member);
            return true;
        }
    }
    return false;
}

static bool is_smart_pointer(types_t *types, Dwarf_Die *die, type_t *type) {
    size_t unused = 0;
    if (!is_template(die, "unique_ptr shared_ptr weak_ptr"))
        return false;
    bool is_libcxx = find_member(die, "__ptr_", &unused, NULL);
    bool has_tuple = find_member(die, "_M_t", &unused, NULL);
    if (!is_libcxx && !has_tuple && !find_member(die, "_M_ptr", &unused, NULL))
        return false;
    Dwarf_Die target = template_argument(die, 0);
    if (is_template(die, "weak_ptr")) {
        shape_t shape = is_libcxx ? SHAPE_WEAK_FROM_ZERO : SHAPE_WEAK;
        *type = container_type(types, die, target, (container_t){.shape = shape});
        return true;
    }
    bool is_array = target.addr && dwarf_tag(&target) == DW_TAG_array_type;
    member_t member = {
        .type = keep_type(types, pointer_type(types, is_array ? type_die(&target) : target))};
    member.type->is_raw = is_array;
    if (has_tuple) // a deleter comes first
        member.offset = number_of(die, DW_AT_byte_size, 0) - member.type->size;
    *type = wrapper_type(die, member);
    return true;
}

static bool find_tag(types_t *types, Dwarf_Die *die, const char *const *names, member_t *tag) {
    Dwarf_Die found;
    for (; *names; names++)
        if (find_member(die, *names, &tag->offset, &found)) {
            tag->type = type_from(types, &found);
            return true;
        }
    return false;
}

static member_t guarded(types_t *types, Dwarf_Die die, const member_t *tag, uint64_t value) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof value);
    member_t member = {.type = type_from(types, &die)};
    guard_member(types, &member, tag, g_array_append_val(values, value), false);
    return member;
}

static bool is_optional(types_t *types, Dwarf_Die *die, type_t *type) {
    member_t tag = {0};
    if (!is_template(die, "optional") ||
        !find_tag(types, die, (const char *[]){"_M_engaged", "__engaged_", NULL}, &tag))
        return false;
    *type = wrapper_type(die, guarded(types, template_argument(die, 0), &tag, true));
    return true;
}

// gcc sometimes lists no arguments for a variant, but its storage is a chain that has them all.
static Dwarf_Die alternative_of(Dwarf_Die *variant, unsigned index) {
    Dwarf_Die found = template_argument(variant, index);
    size_t unused = 0;
    if (found.addr || !find_member(variant, "_M_u", &unused, &found))
        return found;
    while (index--)
        if (!find_at_depth(found, "_M_rest", 0, &unused, &found))
            return (Dwarf_Die){0};
    return find_at_depth(found, "_M_first", 0, &unused, &found) ? template_argument(&found, 0)
                                                                : (Dwarf_Die){0};
}

// An alternative is called after its struct, or else by its index.
static bool is_variant(types_t *types, Dwarf_Die *die, type_t *type) {
    member_t tag = {0};
    if (!is_template(die, "variant") ||
        !find_tag(types, die, (const char *[]){"_M_index", "__index", NULL}, &tag))
        return false;
    *type = new_struct(die);
    Dwarf_Die each;
    for (unsigned i = 0; (each = alternative_of(die, i)).addr; i++) {
        member_t member = guarded(types, each, &tag, i);
        member.name = member.type->name;
        if (!member.name || strchr(member.name, '<') || type_member(type, member.name))
            member.name = keep_part(types, g_strdup_printf("%u", i));
        add_member(type, member);
    }
    return true;
}

// Each element is in a base class of its own, such as _Head_base<2, int, false>.
static void add_elements(types_t *types, Dwarf_Die base, size_t offset, type_t *type) {
    const char *name = dwarf_diename(&base);
    bool is_leaf = is_template(&base, "_Head_base __tuple_leaf");
    Dwarf_Die die;
    for (bool more = base.addr && first_child(&base, &die); more; more = next_sibling(&die)) {
        if (!is_part(&die))
            continue;
        size_t own = offset + number_of(&die, DW_AT_data_member_location, 0);
        if (!is_leaf) {
            add_elements(types, definition_of(type_die(&die)), own, type);
        } else if (dwarf_tag(&die) == DW_TAG_member) {
            const char *index = strchr(name, '<') + 1;
            member_t member = {.name =
                                   keep_part(types, g_strndup(index, strspn(index, G_CSET_DIGITS))),
                               .type = type_of(types, &die),
                               .offset = own};
            add_member(type, member);
        }
    }
}

static int by_number(const void *a, const void *b) {
    return strverscmp(((const member_t *)a)->name, ((const member_t *)b)->name);
}

bool library_type(types_t *types, Dwarf_Die *die, type_t *type) {
    if (is_template(die, "basic_string")) {
        *type = string_type(types, die);
        return true;
    }
    if (is_template(die, "tuple") && is_foreign(die) && !dwarf_hasattr(die, DW_AT_declaration)) {
        *type = new_struct(die);
        add_elements(types, *die, 0, type);
        g_array_sort(type->members, by_number);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (has_layout(types, die, &layouts[i], type))
            return true;
    return wraps_member(types, die, type) || is_smart_pointer(types, die, type) ||
           is_optional(types, die, type) || is_variant(types, die, type);
}
