#include "unions.h"

#include "length.h"

#include <dwarf.h>

static bool is_code_pointer(const member_t *member) {
    Dwarf_Die target = member->type->target;
    return member->type->kind == TYPE_POINTER && target.addr &&
           dwarf_peel_type(&target, &target) == 0 && dwarf_tag(&target) == DW_TAG_subroutine_type;
}

void choose_from_union(type_t *type) {
    const member_t *largest = NULL;
    bool all_code = true;
    bool are_synonyms = !type->holds_pointers; // as x, r and s are in a vector
    type->alternatives = g_array_copy(type->members);
    for (guint i = 0; i < type->alternatives->len; i++) {
        const member_t *member = &g_array_index(type->alternatives, member_t, i);
        all_code &= is_code_pointer(member);
        are_synonyms &= member->type->kind == TYPE_REAL || is_whole_number(member->type);
        are_synonyms &= member->type->size == type->size;
        if (!largest || member->type->size > largest->type->size)
            largest = member;
    }
    type->holds_unions = !are_synonyms;
    if (!largest || (type->holds_pointers && !all_code)) {
        type->kind = TYPE_OPAQUE;
        return;
    }
    g_array_index(type->members, member_t, 0) = *largest;
    g_array_set_size(type->members, 1);
}

// ---- A tag beside a union ----------------------------------------------------------------------

// Counts the words of a member's name that an enumerator's has too. `as_int` fits VALUE_INTEGER.
static int likeness(const char *member, const char *enumerator) {
    g_auto(GStrv) ours = words_of(member);
    g_auto(GStrv) theirs = words_of(enumerator);
    int shared = 0;
    for (char **word = ours; *word; word++)
        for (char **other = theirs; *other; other++)
            shared += **word && (g_str_equal(*word, *other) ||
                                 (strlen(*word) > 2 && g_str_has_prefix(*other, *word)));
    return shared;
}

// Returns the index of the one alternative that fits best, or -1.
static int alternative_for(const GArray *alternatives, const char *enumerator) {
    int best = -1;
    int most = 0;
    for (guint i = 0; i < alternatives->len; i++) {
        int own = likeness(g_array_index(alternatives, member_t, i).name, enumerator);
        best = own > most ? (int)i : own == most ? -1 : best;
        most = MAX(most, own);
    }
    return best;
}

static GArray *values_for(const GArray *alternatives, int index, const member_t *tag) {
    GArray *values = g_array_new(false, false, sizeof(uint64_t));
    for (guint i = 0; i < tag->type->enumerators->len; i++) {
        const enumerator_t *each = &g_array_index(tag->type->enumerators, enumerator_t, i);
        if (alternative_for(alternatives, each->name) == index)
            g_array_append_val(values, each->value);
    }
    return values;
}

static bool is_tag_of(const member_t *tag, const GArray *alternatives) {
    bool names_all = tag->type->enumerators != NULL;
    for (guint i = 0; names_all && i < alternatives->len; i++) {
        g_autoptr(GArray) values = values_for(alternatives, (int)i, tag);
        names_all = values->len > 0;
    }
    return names_all;
}

bool add_tagged_union(types_t *types, type_t *type, const GArray *members, guint index) {
    const member_t *whole = &g_array_index(members, member_t, index);
    const GArray *alternatives = whole->type->alternatives;
    const member_t *tag = NULL;
    for (guint i = 0; alternatives && alternatives->len > 1 && !tag && i < members->len; i++)
        if (is_tag_of(&g_array_index(members, member_t, i), alternatives))
            tag = &g_array_index(members, member_t, i);
    if (!tag)
        return false;
    for (guint i = 0; i < alternatives->len; i++) {
        member_t member = g_array_index(alternatives, member_t, i);
        g_autoptr(GArray) values = values_for(alternatives, (int)i, tag);
        if (whole->name)
            member.name = keep_part(types, g_strconcat(whole->name, ".", member.name, NULL));
        member.offset += whole->offset;
        guard_member(types, &member, tag, values, false);
        add_member(type, member);
    }
    g_autoptr(GArray) others = values_for(alternatives, -1, tag);
    if (others->len)
        add_unread(type, whole->name,
                   "it is read only if its tag is named after one of its members");
    return true;
}

// ---- Rust's enums ------------------------------------------------------------------------------

// The one variant with no value of its own is in use for all values that the others lack.
void add_variants(types_t *types, type_t *type, Dwarf_Die *variant_part) {
    Dwarf_Attribute link;
    Dwarf_Die die;
    member_t tag = {0};
    if (dwarf_formref_die(dwarf_attr(variant_part, DW_AT_discr, &link), &die))
        tag = describe_member(types, &die);
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(uint64_t));
    for (bool more = first_child(variant_part, &die); more; more = next_sibling(&die)) {
        uint64_t value = number_of(&die, DW_AT_discr_value, 0);
        if (dwarf_hasattr(&die, DW_AT_discr_value))
            g_array_append_val(taken, value);
    }
    for (bool more = first_child(variant_part, &die); more; more = next_sibling(&die)) {
        Dwarf_Die inner;
        if (dwarf_tag(&die) != DW_TAG_variant || !first_child(&die, &inner))
            continue;
        member_t member = describe_member(types, &inner);
        uint64_t value = number_of(&die, DW_AT_discr_value, 0);
        g_autoptr(GArray) own = g_array_new(false, false, sizeof value);
        bool has_value = dwarf_hasattr(&die, DW_AT_discr_value);
        if (tag.type)
            guard_member(types, &member, &tag, has_value ? g_array_append_val(own, value) : taken,
                         !has_value);
        add_member(type, member);
    }
}
