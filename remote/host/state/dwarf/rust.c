#include "library.h"
#include "unions.h"

#include <dwarf.h>

bool is_rust(Dwarf_Die *die) {
    Dwarf_Die unit;
    return dwarf_diecu(die, &unit, NULL, NULL) && dwarf_srclang(&unit) == DW_LANG_Rust;
}

static bool is_called(Dwarf_Die *die, const char *name) {
    return g_strcmp0(dwarf_diename(die), name) == 0;
}

static bool wraps_member(types_t *types, Dwarf_Die *die, type_t *type) {
    static const char *const wrappers[][2] = {
        {"NonNull", "pointer"},  {"Unique", "pointer"},  {"Rc", "ptr"},
        {"Arc", "ptr"},          {"RcBox", "value"},     {"RcInner", "value"},
        {"ArcInner", "data"},    {"Cell", "value"},      {"RefCell", "value"},
        {"UnsafeCell", "value"}, {"Mutex", "data"},      {"RwLock", "data"},
        {"Wrapping", "__0"},     {"BinaryHeap", "data"}, {"ManuallyDrop", "value"},
        {"HashSet", "base"},     {"HashSet", "map"},     {"BTreeSet", "map"}};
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

// It is listed as its value or as null, like an optional in C++.
static bool is_option(types_t *types, Dwarf_Die *die, type_t *type) {
    Dwarf_Die part;
    bool more = is_template(die, "Option") && first_child(die, &part);
    while (more && dwarf_tag(&part) != DW_TAG_variant_part)
        more = next_sibling(&part);
    if (!more)
        return false;
    type_t *variants = keep_type(types, new_struct(die));
    add_variants(types, variants, &part);
    const member_t *some = type_member(variants, "Some");
    const member_t *inner = some ? type_member(some->type, "0") : NULL;
    if (!inner || !some->guard)
        return false;
    member_t member = {.type = inner->type, .offset = some->offset + inner->offset};
    size_t size = sizeof(guard_t) + some->guard->count * sizeof(uint64_t);
    guard_t *guard = keep_part(types, g_memdup2(some->guard, size));
    guard->tag_offset -= (ptrdiff_t)inner->offset;
    member.guard = guard;
    *type = wrapper_type(die, member);
    return true;
}

static bool is_span(types_t *types, Dwarf_Die *die, type_t *type) {
    container_t span = {.shape = SHAPE_SPAN};
    Dwarf_Die inner = *die;
    const char *name = dwarf_diename(die) ? dwarf_diename(die) : "";
    if (strchr("&*", *name) || strstr(name, "Box<")) { // a slice, or a str
        if (!find_member(die, "data_ptr", &span.first, &inner) ||
            !find_member(die, "length", &span.second, NULL))
            return false;
        span.is_text = g_str_has_suffix(name, "&str") || strstr(name, "Box<str,");
        *type = container_type(types, die, type_die(&inner), span);
        return true;
    }
    span.is_text = is_called(die, "String") && find_member(die, "vec", &span.first, &inner);
    if (is_template(die, "VecDeque") && find_member(die, "head", &span.third, NULL) &&
        find_member(die, "cap", &span.fourth, NULL))
        span.shape = SHAPE_CIRCLE;
    else if (!is_template(&inner, "Vec"))
        return false;
    if (!find_member(&inner, "pointer", &span.first, NULL) ||
        !find_member(&inner, "len", &span.second, NULL))
        return false;
    *type = container_type(types, die, template_argument(&inner, 0), span);
    return true;
}

// A set is a map whose values have no size.
static type_t map_type(types_t *types, Dwarf_Die *die, container_t map, Dwarf_Die key,
                       Dwarf_Die value) {
    Dwarf_Word size = 0;
    if (value.addr && dwarf_aggregate_size(&value, &size) == 0 && size) {
        map.key = key;
        return container_type(types, die, value, map);
    }
    map.value_offset = map.key_offset;
    return container_type(types, die, key, map);
}

static bool is_hash_map(types_t *types, Dwarf_Die *die, type_t *type) {
    container_t map = {.shape = SHAPE_BUCKETS, .is_unordered = true};
    Dwarf_Die table;
    Dwarf_Die key;
    Dwarf_Die value;
    size_t unused = 0;
    if (!is_template(die, "HashMap") || !find_member(die, "table", &unused, &table))
        return false;
    Dwarf_Die pair = template_argument(&table, 0);
    if (!find_member(die, "ctrl", &map.first, NULL) ||
        !find_member(die, "bucket_mask", &map.second, NULL) ||
        !find_member(&pair, "__0", &map.key_offset, &key) ||
        !find_member(&pair, "__1", &map.value_offset, &value))
        return false;
    map.head = number_of(&pair, DW_AT_byte_size, 0);
    *type = map_type(types, die, map, key, value);
    return true;
}

static bool is_tree_map(types_t *types, Dwarf_Die *die, type_t *type) {
    container_t map = {.shape = SHAPE_B_TREE, .is_sorted = true};
    Dwarf_Die node;
    size_t unused = 0;
    if (!is_template(die, "BTreeMap") || !find_member(die, "node", &map.first, &node) ||
        !find_member(die, "height", &map.second, NULL) ||
        !find_member(&node, "pointer", &unused, &node))
        return false;
    Dwarf_Die leaf = type_die(&node);
    if (!find_member(&leaf, "len", &map.third, NULL) ||
        !find_member(&leaf, "keys", &map.key_offset, NULL) ||
        !find_member(&leaf, "vals", &map.value_offset, NULL))
        return false;
    map.head = number_of(&leaf, DW_AT_byte_size, 0);
    *type = map_type(types, die, map, template_argument(die, 0), template_argument(die, 1));
    return true;
}

// The debug info does not say what a trait object is, and a weak pointer may dangle.
static bool is_opaque(Dwarf_Die *die, type_t *type) {
    const char *name = dwarf_diename(die) ? dwarf_diename(die) : "";
    size_t unused = 0;
    bool is_pointer = strchr("&*", *name) || strstr(name, "Box<");
    if (!(is_pointer && find_member(die, "vtable", &unused, NULL)) && !is_template(die, "Weak") &&
        !is_template(die, "MaybeUninit"))
        return false;
    *type = (type_t){.size = number_of(die, DW_AT_byte_size, 0), .holds_pointers = true};
    return true;
}

bool rust_type(types_t *types, Dwarf_Die *die, type_t *type) {
    return wraps_member(types, die, type) || is_option(types, die, type) ||
           is_span(types, die, type) || is_hash_map(types, die, type) ||
           is_tree_map(types, die, type) || is_opaque(die, type);
}
