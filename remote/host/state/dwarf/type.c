#include "type.h"

#include "library.h"
#include "unions.h"

#include <dwarf.h>

static void free_type(gpointer data) {
    type_t *type = data;
    g_clear_pointer(&type->members, g_array_unref);
    g_clear_pointer(&type->unread, g_array_unref);
    g_clear_pointer(&type->virtuals, g_array_unref);
    g_clear_pointer(&type->alternatives, g_array_unref);
    g_clear_pointer(&type->enumerators, g_array_unref);
    g_free(type);
}

void types_open(types_t *types, program_t *program) {
    *types = (types_t){.program = program,
                       .by_die = g_hash_table_new(NULL, NULL),
                       .by_vtable = g_hash_table_new(NULL, NULL),
                       .all = g_ptr_array_new_with_free_func(free_type),
                       .parts = g_ptr_array_new_with_free_func(g_free)};
}

void types_close(types_t *types) {
    g_hash_table_unref(types->by_die);
    g_hash_table_unref(types->by_vtable);
    g_ptr_array_unref(types->all);
    g_ptr_array_unref(types->parts);
}

void *keep_part(types_t *types, void *allocated) {
    g_ptr_array_add(types->parts, allocated);
    return allocated;
}

type_t *keep_type(types_t *types, type_t type) {
    if (!type.alignment) // that of a number or a pointer
        type.alignment = CLAMP(type.size & -type.size, 1, 2 * types->program->pointer_size);
    type_t *kept = g_memdup2(&type, sizeof type);
    g_ptr_array_add(types->all, kept);
    return kept;
}

Dwarf_Die type_die(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type = {0};
    dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type);
    return type;
}

Dwarf_Word number_of(Dwarf_Die *die, unsigned attribute, Dwarf_Word otherwise) {
    Dwarf_Attribute found;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(die, attribute, &found), &value) == 0 ? value : otherwise;
}

static size_t size_of(Dwarf_Die *die) {
    return number_of(die, DW_AT_byte_size, 0);
}

type_t *type_of(types_t *types, Dwarf_Die *variable) {
    Dwarf_Die die = type_die(variable);
    return type_from(types, &die);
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
    Dwarf_Word encoding = number_of(die, DW_AT_encoding, 0);
    if (encoding == DW_ATE_float)
        type.kind = TYPE_REAL;
    else if (type.size <= sizeof(uint64_t) && encoding != DW_ATE_complex_float)
        type.kind = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? TYPE_SIGNED
                                                                                : TYPE_UNSIGNED;
    type.is_char = g_strcmp0(dwarf_diename(die), "char") == 0 && type.size == 1;
    return type;
}

static type_t enum_type(types_t *types, Dwarf_Die *die) {
    type_t type = {.kind = type_of(types, die)->kind == TYPE_UNSIGNED ? TYPE_UNSIGNED : TYPE_SIGNED,
                   .size = size_of(die),
                   .enumerators = g_array_new(false, false, sizeof(enumerator_t))};
    Dwarf_Die each;
    for (bool more = first_child(die, &each); more; more = next_sibling(&each)) {
        enumerator_t enumerator = {dwarf_diename(&each), number_of(&each, DW_AT_const_value, 0)};
        g_array_append_val(type.enumerators, enumerator);
    }
    return type;
}

// `range` is one of the array's dimensions. Those after it make up its element.
static type_t array_type(types_t *types, Dwarf_Die *array, Dwarf_Die range) {
    size_t count =
        number_of(&range, DW_AT_count, number_of(&range, DW_AT_upper_bound, UINT64_MAX) + 1);
    type_t *element = next_sibling(&range) ? keep_type(types, array_type(types, array, range))
                                           : type_of(types, array);
    return (type_t){.kind = element->kind == TYPE_OPAQUE ? TYPE_OPAQUE : TYPE_ARRAY,
                    .size = count * element->size,
                    .alignment = element->alignment,
                    .holds_pointers = element->holds_pointers,
                    .holds_unions = element->holds_unions,
                    .count = count,
                    .element = element};
}

member_t describe_member(types_t *types, Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    if (name && g_str_has_prefix(name, "__") && g_ascii_isdigit(name[2])) // of a tuple in Rust
        name += 2;
    member_t member = {.name = name,
                       .type = type_of(types, die),
                       .die = *die,
                       .bits = (unsigned)number_of(die, DW_AT_bit_size, 0)};
    Dwarf_Word bit = 8 * number_of(die, DW_AT_data_member_location, 0);
    if (dwarf_hasattr(die, DW_AT_bit_offset)) // the older way: from the top of a storage unit
        bit += 8 * number_of(die, DW_AT_byte_size, member.type->size) -
               number_of(die, DW_AT_bit_offset, 0) - member.bits;
    bit = number_of(die, DW_AT_data_bit_offset, bit);
    member.offset = bit / 8;
    member.first_bit = bit % 8;
    return member;
}

void add_unread(type_t *type, const char *name, const char *reason) {
    unread_t member = {name ? name : "(a base class or union)", reason};
    g_array_append_val(type->unread, member);
}

// A base, or an anonymous struct or union.
static void merge(type_t *type, const member_t *member) {
    const type_t *inner = member->type;
    g_array_append_vals(type->unread, inner->unread->data, inner->unread->len);
    type->has_vtable |= inner->has_vtable && member->offset == 0;
    for (guint i = 0; i < inner->virtuals->len; i++) {
        virtual_base_t base = g_array_index(inner->virtuals, virtual_base_t, i);
        base.vtable_offset += member->offset;
        g_array_append_val(type->virtuals, base);
    }
    for (guint i = 0; i < inner->members->len; i++) {
        member_t each = g_array_index(inner->members, member_t, i);
        each.offset += member->offset;
        each.owner = each.owner ? each.owner : inner->name;
        if (each.offset + size_of_value(&each) <= type->size)
            g_array_append_val(type->members, each);
    }
}

void add_member(type_t *type, member_t member) {
    const type_t *inner = member.type;
    type->holds_pointers |= inner->holds_pointers;
    type->holds_unions |= inner->holds_unions;
    type->alignment = MAX(type->alignment, inner->alignment);
    if (inner->kind == TYPE_STRUCT && !member.name)
        merge(type, &member);
    else if (inner->kind == TYPE_OPAQUE || !member.name)
        add_unread(type, member.name, TYPE_NOT_READ);
    else if (inner->size && member.offset + size_of_value(&member) <= type->size)
        g_array_append_val(type->members, member);
    else if (inner->kind == TYPE_ARRAY)
        add_unread(type, member.name, "its size is not known");
}

void guard_member(types_t *types, member_t *member, const member_t *tag, const GArray *values,
                  bool is_negated) {
    size_t size = values->len * sizeof(uint64_t);
    guard_t *guard = keep_part(types, g_malloc(sizeof *guard + size));
    *guard = (guard_t){.tag_offset = (ptrdiff_t)tag->offset - (ptrdiff_t)member->offset,
                       .tag_size = MIN(tag->type->size, sizeof(uint64_t)),
                       .first_bit = tag->first_bit,
                       .bits = tag->bits,
                       .is_negated = is_negated,
                       .count = values->len};
    if (size)
        memcpy(guard->values, values->data, size);
    member->guard = guard;
}

bool passes_guard(const member_t *member, const uint8_t *struct_bytes) {
    const guard_t *guard = member->guard;
    type_t whole = {.kind = TYPE_UNSIGNED, .size = guard->tag_size};
    member_t tag = {.type = &whole,
                    .offset = member->offset + (size_t)guard->tag_offset,
                    .first_bit = guard->first_bit,
                    .bits = guard->bits};
    uint64_t value = whole_number(&tag, struct_bytes);
    unsigned unused = (64 - (guard->bits ? guard->bits : 8 * (unsigned)guard->tag_size)) % 64;
    for (unsigned i = 0; i < guard->count; i++)
        if (guard->values[i] << unused == value << unused)
            return !guard->is_negated;
    return guard->is_negated;
}

type_t pointer_type(const types_t *types, Dwarf_Die target) {
    return (type_t){.kind = TYPE_POINTER,
                    .size = types->program->pointer_size,
                    .holds_pointers = true,
                    .target = target};
}

type_t new_struct(Dwarf_Die *die) {
    return (type_t){.kind = TYPE_STRUCT,
                    .name = dwarf_diename(die),
                    .size = size_of(die),
                    .alignment = MAX(1, number_of(die, DW_AT_alignment, 1)),
                    .members = g_array_new(false, false, sizeof(member_t)),
                    .unread = g_array_new(false, false, sizeof(unread_t)),
                    .virtuals = g_array_new(false, false, sizeof(virtual_base_t))};
}

// Its place is given as: dup, deref, a constant, minus, deref, plus.
static void add_virtual_base(types_t *types, type_t *type, Dwarf_Die *inheritance) {
    Dwarf_Attribute place;
    Dwarf_Op *ops;
    size_t count;
    if (!dwarf_attr(inheritance, DW_AT_data_member_location, &place) ||
        dwarf_getlocation(&place, &ops, &count) != 0 || count != 6) {
        add_unread(type, NULL, "the place of a virtual base is not known");
        return;
    }
    bool is_literal = ops[2].atom >= DW_OP_lit0 && ops[2].atom <= DW_OP_lit31;
    virtual_base_t base = {.type = type_of(types, inheritance),
                           .slot = is_literal ? ops[2].atom - (unsigned)DW_OP_lit0 : ops[2].number};
    g_array_append_val(type->virtuals, base);
    type->has_vtable = type->holds_pointers = true; // so each object is scanned, and that finds it
    type->alignment = MAX(type->alignment, types->program->pointer_size);
}

static type_t struct_type(types_t *types, Dwarf_Die *die) {
    type_t type = new_struct(die);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(member_t));
    Dwarf_Die each;
    for (bool more = first_child(die, &each); more; more = next_sibling(&each)) {
        int tag = dwarf_tag(&each);
        if (tag == DW_TAG_variant_part)
            add_variants(types, &type, &each);
        if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
            dwarf_hasattr(&each, DW_AT_declaration))
            continue;
        if (dwarf_hasattr(&each, DW_AT_virtuality)) {
            add_virtual_base(types, &type, &each);
        } else if (dwarf_hasattr(&each, DW_AT_artificial)) {
            type.has_vtable = true;
            type.alignment = MAX(type.alignment, types->program->pointer_size);
        } else {
            member_t member = describe_member(types, &each);
            g_array_append_val(members, member);
        }
    }
    for (guint i = 0; i < members->len; i++)
        if (!add_tagged_union(types, &type, members, i))
            add_member(&type, g_array_index(members, member_t, i));
    if (dwarf_tag(die) == DW_TAG_union_type)
        choose_from_union(&type);
    // A rectangle or a time is the game's state; the innards of a file or a lock are not.
    type.is_foreign = !is_rust(die) && is_foreign(die) && !is_plain_library_struct(die);
    bool has_innards = type.holds_pointers || (type.holds_unions && !types->reads_foreign_unions);
    if (type.is_foreign && has_innards)
        type.kind = TYPE_OPAQUE;
    return type;
}

// The copy shares the struct's members, by which two types are known to be the same struct.
static type_t *renamed(types_t *types, type_t *type, const char *name) {
    if (type->kind != TYPE_STRUCT)
        return type;
    type_t *copy = keep_type(types, *type);
    copy->name = name;
    g_array_ref(copy->members);
    g_array_ref(copy->unread);
    g_array_ref(copy->virtuals);
    if (copy->alternatives)
        g_array_ref(copy->alternatives);
    return copy;
}

static type_t *compile_anew(types_t *types, Dwarf_Die *die) {
    const char *name = dwarf_diename(die) ? dwarf_diename(die) : "";
    Dwarf_Die inner = {0};
    Dwarf_Attribute signature; // with -fdebug-types-section, it leads to the definition
    if (dwarf_formref_die(dwarf_attr(die, DW_AT_signature, &signature), &inner))
        return type_from(types, &inner);
    switch (dwarf_tag(die)) {
    case DW_TAG_typedef:
        if (g_str_equal(name, "__jmp_buf")) // it holds addresses as numbers
            return keep_type(types,
                             (type_t){.size = type_of(types, die)->size, .holds_pointers = true});
        if (g_str_has_suffix(name, "intptr_t"))
            return keep_type(
                types, (type_t){.size = types->program->pointer_size, .holds_pointers = true});
        return renamed(types, type_of(types, die), name);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type:
    case DW_TAG_atomic_type:
        return type_of(types, die);
    case DW_TAG_base_type:
        return keep_type(types, base_type(die));
    case DW_TAG_enumeration_type:
        return keep_type(types, enum_type(types, die));
    case DW_TAG_array_type:
        return keep_type(types,
                         first_child(die, &inner) ? array_type(types, die, inner) : (type_t){0});
    case DW_TAG_pointer_type: {
        type_t *pointer = keep_type(types, pointer_type(types, type_die(die)));
        pointer->is_raw = !is_rust(die);
        return pointer;
    }
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        return keep_type(types, pointer_type(types, type_die(die)));
    case DW_TAG_subroutine_type:
        return keep_type(types, (type_t){.kind = TYPE_CODE});
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type: {
        type_t known = {0};
        if (is_rust(die) ? rust_type(types, die, &known) : library_type(types, die, &known))
            return keep_type(types, known);
        if (!dwarf_hasattr(die, DW_AT_declaration))
            return keep_type(types, struct_type(types, die));
        return type_named(types, name);
    }
    default:
        return keep_type(types, (type_t){.size = size_of(die)});
    }
}

type_t *type_from(types_t *types, Dwarf_Die *die) {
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
        pointer->element = type_from(types, &pointer->target);
    return pointer->element;
}

type_t *type_named(types_t *types, const char *name) {
    GArray *known = g_hash_table_lookup(types->program->definitions, name);
    return type_from(types, known && known->len == 1 ? &g_array_index(known, Dwarf_Die, 0) : NULL);
}

const char *enumerator_name(const type_t *type, uint64_t value) {
    for (guint i = 0; type->enumerators && i < type->enumerators->len; i++)
        if (g_array_index(type->enumerators, enumerator_t, i).value == value)
            return g_array_index(type->enumerators, enumerator_t, i).name;
    return NULL;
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
    if (bits == 32 && !member->first_bit) { // by far the most common
        int32_t word;
        memcpy(&word, struct_bytes + member->offset, sizeof word);
        return member->type->kind == TYPE_SIGNED ? (uint64_t)word : (uint32_t)word;
    }
    if (bits == 0 || bits > 64)
        return 0;
    memcpy(&stored, struct_bytes + member->offset, (member->first_bit + bits + 7) / 8);
    uint64_t raised = (uint64_t)(stored >> member->first_bit) << (64 - bits);
    return member->type->kind == TYPE_SIGNED ? (uint64_t)((int64_t)raised >> (64 - bits))
                                             : raised >> (64 - bits);
}
