#include "type.h"

#include <dwarf.h>

static type_t *compile(types_t *types, Dwarf_Die *die);

static void free_type(gpointer data) {
    type_t *type = data;
    g_clear_pointer(&type->members, g_array_unref);
    g_clear_pointer(&type->unread, g_array_unref);
    g_clear_pointer(&type->enumerators, g_array_unref);
    g_free(type);
}

void types_open(types_t *types, program_t *program) {
    *types = (types_t){.program = program,
                       .by_die = g_hash_table_new(NULL, NULL),
                       .all = g_ptr_array_new_with_free_func(free_type)};
}

void types_close(types_t *types) {
    g_hash_table_unref(types->by_die);
    g_ptr_array_unref(types->all);
}

static type_t *keep(types_t *types, type_t type) {
    type_t *kept = g_memdup2(&type, sizeof type);
    g_ptr_array_add(types->all, kept);
    return kept;
}

// All zeros for void.
static Dwarf_Die type_die(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type = {0};
    dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type);
    return type;
}

static Dwarf_Word number(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : otherwise;
}

static size_t size_of(Dwarf_Die *die) {
    return number(die, DW_AT_byte_size, 0);
}

type_t *type_of(types_t *types, Dwarf_Die *variable) {
    Dwarf_Die die = type_die(variable);
    return compile(types, &die);
}

bool is_constant(Dwarf_Die *variable) {
    for (Dwarf_Die die = type_die(variable); die.addr; die = type_die(&die)) {
        int tag = dwarf_tag(&die);
        if (tag != DW_TAG_typedef && tag != DW_TAG_array_type)
            return tag == DW_TAG_const_type;
    }
    return false;
}

static type_t base_type(Dwarf_Die *die) {
    type_t type = {.size = size_of(die)};
    Dwarf_Word encoding = number(die, DW_AT_encoding, 0);
    if (encoding == DW_ATE_float)
        type.kind = TYPE_REAL;
    else if (type.size <= sizeof(uint64_t) && encoding != DW_ATE_complex_float)
        type.kind = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? TYPE_SIGNED
                                                                                : TYPE_UNSIGNED;
    type.is_char = g_strcmp0(dwarf_diename(die), "char") == 0;
    return type;
}

static type_t enum_type(types_t *types, Dwarf_Die *die) {
    type_t type = {.kind = type_of(types, die)->kind == TYPE_UNSIGNED ? TYPE_UNSIGNED : TYPE_SIGNED,
                   .size = size_of(die),
                   .enumerators = g_array_new(false, false, sizeof(enumerator_t))};
    Dwarf_Die each;
    for (bool more = first_child(die, &each); more; more = next_sibling(&each)) {
        enumerator_t enumerator = {dwarf_diename(&each), number(&each, DW_AT_const_value, 0)};
        g_array_append_val(type.enumerators, enumerator);
    }
    return type;
}

// `range` is one of the array's dimensions. Those after it make up its element.
static type_t array_type(types_t *types, Dwarf_Die *array, Dwarf_Die range) {
    size_t count = number(&range, DW_AT_count, number(&range, DW_AT_upper_bound, UINT64_MAX) + 1);
    type_t *element =
        next_sibling(&range) ? keep(types, array_type(types, array, range)) : type_of(types, array);
    return (type_t){.kind = element->kind == TYPE_OPAQUE ? TYPE_OPAQUE : TYPE_ARRAY,
                    .size = count * element->size,
                    .holds_pointers = element->holds_pointers,
                    .holds_unions = element->holds_unions,
                    .count = count,
                    .element = element};
}

static member_t describe_member(types_t *types, Dwarf_Die *die) {
    member_t member = {.name = dwarf_diename(die),
                       .type = type_of(types, die),
                       .die = *die,
                       .bits = (unsigned)number(die, DW_AT_bit_size, 0)};
    Dwarf_Word bit = 8 * number(die, DW_AT_data_member_location, 0);
    if (dwarf_hasattr(die, DW_AT_bit_offset)) // the older way: from the top of a storage unit
        bit += 8 * number(die, DW_AT_byte_size, member.type->size) -
               number(die, DW_AT_bit_offset, 0) - member.bits;
    bit = number(die, DW_AT_data_bit_offset, bit);
    member.offset = bit / 8;
    member.first_bit = bit % 8;
    return member;
}

static void add_unread(type_t *type, const char *name, const char *reason) {
    unread_t member = {name ? name : "(a base class or union)", reason};
    g_array_append_val(type->unread, member);
}

static void add_member(type_t *type, member_t member) {
    const type_t *inner = member.type;
    type->holds_pointers |= inner->holds_pointers;
    type->holds_unions |= inner->holds_unions;
    size_t end =
        member.offset + (member.bits ? (member.first_bit + member.bits + 7) / 8 : inner->size);
    if (inner->kind == TYPE_OPAQUE) {
        add_unread(type, member.name, TYPE_NOT_READ);
    } else if (!inner->size || end > type->size) {
        if (member.name) // else it is an empty base class
            add_unread(type, member.name, "its size is not known");
    } else if (member.name) {
        g_array_append_val(type->members, member);
    } else if (inner->kind == TYPE_STRUCT) { // a base, or an anonymous struct or union
        g_array_append_vals(type->unread, inner->unread->data, inner->unread->len);
        type->has_vtable |= inner->has_vtable && member.offset == 0;
        for (guint i = 0; i < inner->members->len; i++) {
            member_t each = g_array_index(inner->members, member_t, i);
            each.offset += member.offset;
            each.owner = each.owner ? each.owner : inner->name;
            g_array_append_val(type->members, each);
        }
    }
}

static bool is_code_pointer(const member_t *member) {
    Dwarf_Die target = member->type->target;
    return member->type->kind == TYPE_POINTER && target.addr &&
           dwarf_peel_type(&target, &target) == 0 && dwarf_tag(&target) == DW_TAG_subroutine_type;
}

// Nothing says which member of a union is in use. Its largest shows the most, unless that could
// show an address as a number. Function pointers are all shown alike.
static void choose_from_union(type_t *type) {
    const member_t *largest = NULL;
    bool all_code = true;
    for (guint i = 0; i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        all_code &= is_code_pointer(member);
        if (!largest || member->type->size > largest->type->size)
            largest = member;
    }
    type->holds_unions = true;
    if (!largest || (type->holds_pointers && !all_code)) {
        type->kind = TYPE_OPAQUE;
        return;
    }
    g_array_index(type->members, member_t, 0) = *largest;
    g_array_set_size(type->members, 1);
}

static type_t pointer_type(type_kind_t kind, size_t size, Dwarf_Die target) {
    return (type_t){.kind = kind, .size = size, .holds_pointers = true, .target = target};
}

// The C++ library's containers that are followed. Returns whether `die` is one.
static bool container_type(types_t *types, Dwarf_Die *die, type_t *type) {
    const char *name = dwarf_diename(die);
    Dwarf_Die each;
    bool more = name && first_child(die, &each);
    while (more && dwarf_tag(&each) != DW_TAG_template_type_parameter)
        more = next_sibling(&each);
    if (!more)
        return false;
    size_t size = size_of(die);
    if (g_str_has_prefix(name, "vector<") && size == 3 * types->program->pointer_size) {
        *type = pointer_type(TYPE_VECTOR, size, type_die(&each));
    } else if (g_str_has_prefix(name, "shared_ptr<") ||
               (g_str_has_prefix(name, "unique_ptr<") && size == types->program->pointer_size)) {
        *type = pointer_type(TYPE_POINTER, size, type_die(&each));
    } else if (g_str_has_prefix(name, "array<") && type_of(types, &each)->size) {
        type_t *element = type_of(types, &each);
        *type = (type_t){.kind = element->kind == TYPE_OPAQUE ? TYPE_OPAQUE : TYPE_ARRAY,
                         .size = size,
                         .holds_pointers = element->holds_pointers,
                         .count = size / element->size,
                         .element = element};
    } else {
        return false;
    }
    return true;
}

static type_t struct_type(types_t *types, Dwarf_Die *die) {
    type_t type = {.kind = TYPE_STRUCT,
                   .name = dwarf_diename(die),
                   .size = size_of(die),
                   .is_foreign = is_foreign(die)};
    if (type.is_foreign && container_type(types, die, &type))
        return type;
    type.members = g_array_new(false, false, sizeof(member_t));
    type.unread = g_array_new(false, false, sizeof(unread_t));
    Dwarf_Die each;
    for (bool more = first_child(die, &each); more; more = next_sibling(&each)) {
        int tag = dwarf_tag(&each);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            dwarf_hasattr(&each, DW_AT_declaration))
            continue;
        if (dwarf_hasattr(&each, DW_AT_virtuality))
            add_unread(&type, NULL, "a virtual base is not read");
        else if (dwarf_hasattr(&each, DW_AT_artificial))
            type.has_vtable = true;
        else
            add_member(&type, describe_member(types, &each));
    }
    if (dwarf_tag(die) == DW_TAG_union_type)
        choose_from_union(&type);
    // A rectangle or a time is the game's state; the innards of a file or a lock are not.
    bool has_innards = type.holds_pointers || (type.holds_unions && !types->reads_foreign_unions);
    if (type.is_foreign && has_innards)
        type.kind = TYPE_OPAQUE;
    return type;
}

// The copy shares the struct's members, by which two types are known to be the same struct.
static type_t *renamed(types_t *types, type_t *type, const char *name) {
    if (type->kind != TYPE_STRUCT)
        return type;
    type_t *copy = keep(types, *type);
    copy->name = name;
    g_array_ref(copy->members);
    g_array_ref(copy->unread);
    return copy;
}

static type_t *compile_anew(types_t *types, Dwarf_Die *die) {
    const char *name = dwarf_diename(die) ? dwarf_diename(die) : "";
    Dwarf_Die inner = {0};
    switch (dwarf_tag(die)) {
    case DW_TAG_typedef:
        if (g_str_has_suffix(name, "intptr_t"))
            return keep(types,
                        (type_t){.size = types->program->pointer_size, .holds_pointers = true});
        return renamed(types, type_of(types, die), name);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
        return type_of(types, die);
    case DW_TAG_base_type:
        return keep(types, base_type(die));
    case DW_TAG_enumeration_type:
        return keep(types, enum_type(types, die));
    case DW_TAG_array_type:
        return keep(types, first_child(die, &inner) ? array_type(types, die, inner) : (type_t){0});
    case DW_TAG_pointer_type: {
        type_t *pointer =
            keep(types, pointer_type(TYPE_POINTER, types->program->pointer_size, type_die(die)));
        pointer->is_raw = true;
        return pointer;
    }
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        return keep(types, pointer_type(TYPE_POINTER, types->program->pointer_size, type_die(die)));
    case DW_TAG_subroutine_type:
        return keep(types, (type_t){.kind = TYPE_CODE});
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
        // Known by name: the compiler may leave its definition to the C++ library's own debug info.
        if (g_str_has_prefix(name, "basic_string<char,"))
            return keep(types, pointer_type(TYPE_STRING, 4 * types->program->pointer_size, inner));
        if (!dwarf_hasattr(die, DW_AT_declaration))
            return keep(types, struct_type(types, die));
        return type_named(types, name);
    default:
        return keep(types, (type_t){.size = size_of(die)});
    }
}

static type_t *compile(types_t *types, Dwarf_Die *die) {
    static type_t unknown;
    if (!die || !die->addr)
        return &unknown;
    type_t *type = g_hash_table_lookup(types->by_die, die->addr);
    if (!type) {
        g_hash_table_insert(types->by_die, die->addr, &unknown); // should it hold itself
        type = compile_anew(types, die);
        g_hash_table_insert(types->by_die, die->addr, type);
    }
    return type;
}

type_t *type_target(types_t *types, type_t *pointer) {
    if (!pointer->element)
        pointer->element = compile(types, &pointer->target);
    return pointer->element;
}

type_t *type_named(types_t *types, const char *name) {
    return compile(types, g_hash_table_lookup(types->program->definitions, name));
}

// A vtable's symbol is _ZTV and the class: each name after its length, as in _ZTVN4game3OrcE.
type_t *type_of_vtable(types_t *types, uint64_t vtable) {
    const char *symbol = program_symbol(types->program, vtable);
    if (!symbol || !g_str_has_prefix(symbol, "_ZTV"))
        return NULL;
    char *at = (char *)symbol + strlen("_ZTV");
    at += *at == 'N';
    const char *last = at;
    size_t length = 0;
    while (g_ascii_isdigit(*at)) {
        length = strtoul(at, &at, 10);
        last = at;
        at += strnlen(at, length);
    }
    g_autofree char *name = g_strndup(last, length);
    type_t *type = type_named(types, name);
    return type->has_vtable ? type : NULL;
}

const member_t *type_member(const type_t *type, const char *name) {
    for (guint i = 0; type->kind == TYPE_STRUCT && i < type->members->len; i++)
        if (strcmp(g_array_index(type->members, member_t, i).name, name) == 0)
            return &g_array_index(type->members, member_t, i);
    return NULL;
}

// Little-endian, as every machine that the host runs on is.
uint64_t whole_number(const member_t *member, const uint8_t *struct_bytes) {
    unsigned bits = member->bits ? member->bits : 8 * (unsigned)member->type->size;
    unsigned __int128 stored = 0;
    if (bits == 0 || bits > 64)
        return 0;
    memcpy(&stored, struct_bytes + member->offset, (member->first_bit + bits + 7) / 8);
    uint64_t raised = (uint64_t)(stored >> member->first_bit) << (64 - bits);
    return member->type->kind == TYPE_SIGNED ? (uint64_t)((int64_t)raised >> (64 - bits))
                                             : raised >> (64 - bits);
}
