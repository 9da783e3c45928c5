#include "variables.h"

enum {
    LARGEST_SCALAR = 8,
    WORD = 4,
    // A small game often keeps its state in an array or behind a pointer to a struct, which no
    // instruction names directly. Chosen by judgement: 4096 words are cheap to read at each step.
    SMALL_DATA_BYTES = 16 << 10
};

// How many instructions use an address, for each size. They can disagree, as when a compiler tests
// one byte of an int, or copies two ints at once.
typedef struct {
    int count[LARGEST_SCALAR + 1];
    bool is_real[LARGEST_SCALAR + 1];
} uses_t;

static int compare_addresses(const void *a, const void *b) {
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) -
           (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

static void *key_of(uint64_t address) {
    return GSIZE_TO_POINTER(address); // NOLINT(performance-no-int-to-ptr)
}

variables_t variables_new(const binary_t *binary) {
    return (variables_t){binary, g_tree_new(compare_addresses)};
}

static bool is_in_data(const binary_t *binary, uint64_t address, int size) {
    for (guint i = 0; i < binary->data->len; i++) {
        range_t range = g_array_index(binary->data, range_t, i);
        if (holds(range, address) && address + (uint64_t)size <= range.end)
            return true;
    }
    return false;
}

void variables_note(variables_t *variables, uint64_t address, int size, bool is_real) {
    bool is_scalar = size == 1 || size == 2 || size == 4 || size == 8;
    if (!is_scalar || !is_in_data(variables->binary, address, size))
        return;
    uses_t *uses = g_tree_lookup(variables->uses, key_of(address));
    if (!uses) {
        uses = g_new0(uses_t, 1);
        g_tree_insert(variables->uses, key_of(address), uses);
    }
    uses->count[size]++;
    uses->is_real[size] |= is_real;
}

static int usual_size(const uses_t *uses) {
    int best = 1;
    for (int size = 2; size <= LARGEST_SCALAR; size *= 2)
        if (uses->count[size] > uses->count[best])
            best = size;
    return best;
}

static bool overlaps_variable(const variables_t *variables, uint64_t word) {
    for (uint64_t address = word - LARGEST_SCALAR + 1; address < word + WORD; address++) {
        const uses_t *uses = g_tree_lookup(variables->uses, key_of(address));
        if (uses && address + (uint64_t)usual_size(uses) > word)
            return true;
    }
    return false;
}

static void add_other_words_if_few(variables_t *variables) {
    const GArray *data = variables->binary->data;
    uint64_t bytes = 0;
    for (guint i = 0; i < data->len; i++)
        bytes += g_array_index(data, range_t, i).end - g_array_index(data, range_t, i).start;
    if (bytes > SMALL_DATA_BYTES)
        return;
    for (guint i = 0; i < data->len; i++) {
        range_t range = g_array_index(data, range_t, i);
        for (uint64_t word = (range.start + WORD - 1) / WORD * WORD; word < range.end; word += WORD)
            if (!overlaps_variable(variables, word))
                variables_note(variables, word, WORD, false);
    }
}

cJSON *variables_list(variables_t *variables) {
    add_other_words_if_few(variables);
    cJSON *rows = cJSON_CreateArray();
    for (GTreeNode *node = g_tree_node_first(variables->uses); node;
         node = g_tree_node_next(node)) {
        const uses_t *uses = g_tree_node_value(node);
        int size = usual_size(uses);
        uint64_t offset = GPOINTER_TO_SIZE(g_tree_node_key(node)) - variables->binary->base;
        double row[] = {(double)offset, size, uses->is_real[size]};
        cJSON_AddItemToArray(rows, cJSON_CreateDoubleArray(row, G_N_ELEMENTS(row)));
    }
    return rows;
}
