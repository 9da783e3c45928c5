// The search walks the types, and keeps how much of the pattern the path so far has matched. Each
// type is visited once for each such place in the pattern, so cycles end.
#include "pattern.h"

typedef struct {
    const type_t *type;
    const type_t *owner; // the struct of which it is a member, if any
    const char *rest;    // of the pattern
} place_t;

typedef struct {
    types_t *types;
    const char *counter;
    GArray *places;      // place_t, in the order in which they are visited
    GHashTable *visited; // of strings that stand for places
} search_t;

static void add_place(search_t *search, place_t place) {
    char *name = g_strdup_printf("%p %p %p", (const void *)place.type, (const void *)place.owner,
                                 (const void *)place.rest);
    if (g_hash_table_add(search->visited, name))
        g_array_append_val(search->places, place);
}

// Goes on to `place` by each way in which its part of the pattern can match `text`. In that, "#"
// stands for any index or key.
static void advance(search_t *search, place_t place, const char *text) {
    const char *rest = place.rest;
    if (*rest == '*')
        advance(search, (place_t){place.type, place.owner, rest + 1}, text);
    if (!*text) {
        add_place(search, place);
        return;
    }
    size_t digits = strcspn(rest, "]*?"); // or the letters of a key
    if (*text == '#' && digits)
        place.rest += digits;
    else if (*rest == '?' || *rest == *text)
        place.rest++;
    else if (*rest != '*')
        return;
    advance(search, place, text + 1);
}

static void enter_member(search_t *search, place_t from, const char *name, const type_t *type) {
    g_autofree char *text = g_strconcat(*name ? "." : "", name, NULL);
    advance(search, (place_t){type, from.type, from.rest}, text);
}

static void enter_derived_classes(search_t *search, const char *rest) {
    GHashTableIter each;
    gpointer name;
    g_hash_table_iter_init(&each, search->types->program->definitions);
    while (g_hash_table_iter_next(&each, &name, NULL)) {
        const type_t *type = type_named(search->types, name);
        if (type->has_vtable)
            add_place(search, (place_t){type, NULL, rest});
    }
}

static void enter_parts(search_t *search, place_t place) {
    static const type_t unread = {.kind = TYPE_OPAQUE};
    const type_t *type = place.type;
    if (type->kind == TYPE_ARRAY)
        advance(search, (place_t){type->element, NULL, place.rest}, "[#]");
    if (type->kind == TYPE_POINTER || type->kind == TYPE_CONTAINER) {
        place_t target = {type_target(search->types, (type_t *)type), NULL, place.rest};
        add_place(search, target);
        advance(search, target, "[#]"); // an array, or a chain
        if (target.type->has_vtable)
            enter_derived_classes(search, place.rest);
    }
    if (type->kind != TYPE_STRUCT)
        return;
    for (guint i = 0; i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        enter_member(search, place, member->name, member->type);
    }
    for (guint i = 0; i < type->virtuals->len; i++)
        add_place(search, (place_t){g_array_index(type->virtuals, virtual_base_t, i).type, NULL,
                                    place.rest});
    for (guint i = 0; i < type->unread->len; i++)
        enter_member(search, place, g_array_index(type->unread, unread_t, i).name, &unread);
}

static bool is_match(const search_t *search, place_t place) {
    if (*place.rest || !search->counter)
        return !*place.rest;
    if (place.type->kind != TYPE_POINTER || !*search->counter)
        return place.type->kind == TYPE_POINTER;
    const member_t *beside = place.owner ? type_member(place.owner, search->counter) : NULL;
    return beside && is_whole_number(beside->type);
}

bool pattern_can_match(types_t *types, const GArray *roots, const char *pattern,
                       const char *counter) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(place_t));
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search_t search = {types, counter, places, visited};
    for (guint i = 0; i < roots->len; i++) {
        const root_t *root = &g_array_index(roots, root_t, i);
        advance(&search, (place_t){root->value.type, NULL, pattern}, root->name);
    }
    for (guint i = 0; i < places->len; i++) { // it grows meanwhile
        place_t place = g_array_index(places, place_t, i);
        if (is_match(&search, place))
            return true;
        enter_parts(&search, place);
    }
    return false;
}
