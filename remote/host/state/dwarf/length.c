#include "length.h"

static const char *const counting_words[] = {"count", "len", "length",   "size", "num",
                                             "n",     "cap", "capacity", NULL};

char **words_of(const char *name) {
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

const member_t *counter_of(const type_t *owner, const member_t *pointer, const type_t *element) {
    g_autofree char *stem = g_strdup(pointer->name);
    if (strlen(stem) > 1 && g_str_has_suffix(stem, "s"))
        stem[strlen(stem) - 1] = '\0';
    const member_t *best = NULL;
    int best_fitness = 0;
    for (guint i = 0; element->size > 1 && i < owner->members->len; i++) {
        const member_t *member = &g_array_index(owner->members, member_t, i);
        // A table of pointers may have holes, so there the capacity is what counts.
        int own = is_whole_number(member->type)
                      ? fitness(member->name, stem, element->kind == TYPE_POINTER)
                      : 0;
        if (own > best_fitness) {
            best = member;
            best_fitness = own;
        }
    }
    return best;
}

// `new[]` puts the count before the elements, if they have destructors.
uint64_t allocated_length(const program_t *program, uint64_t address, const type_t *element) {
    block_t block = memory_block_at(program->memory, address);
    if (block.status == BLOCK_LIVE)
        return block.size % element->size ? 1 : block.size / element->size;
    size_t cookie = MAX(program->pointer_size, element->alignment);
    uint64_t count;
    block = memory_block_at(program->memory, address - cookie);
    bool has_cookie = block.status == BLOCK_LIVE &&
                      read_pointer(program, address - program->pointer_size, &count) &&
                      count < block.size && cookie + count * element->size == block.size;
    return has_cookie ? count : 0;
}
