#include "length.h"

enum {
    MAX_LENGTH = 4096 // a larger number probably counts something else. Chosen by judgement
};

static const char *const counting_words[] = {"count", "len", "length",   "size", "num",
                                             "n",     "cap", "capacity", NULL};

// Splits "monster_count" and "monsterCount" alike, into lower case.
static char **words_of(const char *name) {
    g_autoptr(GString) spaced = g_string_new("");
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_islower(at[-1]) && g_ascii_isupper(*at))
            g_string_append_c(spaced, '_');
        g_string_append_c(spaced, g_ascii_tolower(*at));
    }
    return g_strsplit(spaced->str, "_", 0);
}

// How well a member's name fits as the length of the array `stem`, or 0 if it does not.
static int fitness(const char *name, const char *stem, bool wants_capacity) {
    g_auto(GStrv) words = words_of(name);
    bool is_count = false;
    bool is_only_count = true;
    for (char **word = words; *word; word++) {
        bool counts = g_strv_contains(counting_words, *word);
        is_count |= counts;
        is_only_count &= counts || !**word;
    }
    bool names_array = strcasestr(name, stem) != NULL;
    if (!is_count || !(names_array || is_only_count))
        return 0;
    bool is_right_sort = (strcasestr(name, "cap") != NULL) == wants_capacity;
    return (names_array ? 3 : 1) + is_right_sort;
}

void guess_length(const type_t *owner, const uint8_t *owner_bytes, const member_t *pointer,
                  const type_t *element, int64_t *length) {
    if (element->size <= 1) // text, or a buffer
        return;
    g_autofree char *stem = g_strdup(pointer->name);
    if (strlen(stem) > 1 && g_str_has_suffix(stem, "s"))
        stem[strlen(stem) - 1] = '\0';
    // A table of pointers may have holes, so its capacity is what counts.
    bool wants_capacity = element->kind == TYPE_POINTER;

    const member_t *best = NULL;
    int best_fitness = 0;
    for (guint i = 0; i < owner->members->len; i++) {
        const member_t *member = &g_array_index(owner->members, member_t, i);
        int own = is_whole_number(member->type) ? fitness(member->name, stem, wants_capacity) : 0;
        if (own > best_fitness) {
            best = member;
            best_fitness = own;
        }
    }
    if (best && whole_number(best, owner_bytes) <= MAX_LENGTH)
        *length = (int64_t)whole_number(best, owner_bytes);
}
