#include "variables.h"

#include "../state/choice.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>

// These were chosen by judgement.
enum {
    LARGE_STATE = 2000, // values. In a larger state, pointers are not followed
    LAST_INDEX = 3,     // of an array's elements that are read. A map would swamp all else
    WIDEST_GAP = 2048   // bytes that are read in vain, rather than in another span
};

typedef struct {
    GQuark name;
    uint64_t address;
    size_t size;
    bool is_real, is_behind_pointer;
    size_t offset; // in `bytes`
} variable_t;

struct variables {
    const reader_ops_t *ops;
    void *reader;        // NULL if the addresses are settled
    bool is_interpreted; // so its numbers have no addresses
    size_t leaves;       // that the reader has passed on
    GArray *all;         // variable_t, by address
    GArray *spans;       // struct iovec, in the game's memory
    GByteArray *bytes;   // the spans, one after another
};

static bool has_late_index(const char *path) {
    for (const char *at = path; (at = strchr(at, '[')); at++)
        if (g_ascii_strtoull(at + 1, NULL, 10) > LAST_INDEX)
            return true;
    return false;
}

static bool is_size_of_number(size_t size, bool is_real) {
    return size == 4 || size == 8 || (!is_real && (size == 1 || size == 2));
}

static bool is_wanted(const leaf_t *leaf) {
    return leaf->bytes && *leaf->text != '(' && is_size_of_number(leaf->size, leaf->is_real) &&
           !has_late_index(leaf->path);
}

static void add_leaf(void *self, const leaf_t *leaf) {
    variables_t *variables = self;
    variables->leaves++;
    if (!is_wanted(leaf))
        return;
    variable_t variable = {.name = g_quark_from_string(leaf->path),
                           .address = leaf->address,
                           .size = leaf->size,
                           .is_real = leaf->is_real,
                           .is_behind_pointer = leaf->is_behind_pointer};
    g_array_append_val(variables->all, variable);
}

static int by_address(const void *a, const void *b) {
    uint64_t ours = ((const variable_t *)a)->address;
    uint64_t theirs = ((const variable_t *)b)->address;
    return (ours > theirs) - (ours < theirs);
}

static void plan_reading(variables_t *variables) {
    g_array_sort(variables->all, by_address);
    g_array_set_size(variables->spans, 0);
    struct iovec *span = NULL;
    size_t span_offset = 0;
    for (guint i = 0; i < variables->all->len; i++) {
        variable_t *each = &g_array_index(variables->all, variable_t, i);
        if (!span || each->address > (uintptr_t)span->iov_base + span->iov_len + WIDEST_GAP) {
            span_offset += span ? span->iov_len : 0;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in another process
            struct iovec next = {(void *)(uintptr_t)each->address, 0};
            g_array_append_val(variables->spans, next);
            span = &g_array_index(variables->spans, struct iovec, variables->spans->len - 1);
        }
        size_t within = each->address - (uintptr_t)span->iov_base;
        span->iov_len = MAX(span->iov_len, within + each->size);
        each->offset = span_offset + within;
    }
    g_byte_array_set_size(variables->bytes, (guint)(span_offset + (span ? span->iov_len : 0)));
}

static void settle(variables_t *variables) {
    guint kept = 0;
    variable_t *all = (variable_t *)(void *)variables->all->data;
    for (guint i = 0; i < variables->all->len; i++)
        if (!all[i].is_behind_pointer)
            all[kept++] = all[i];
    g_array_set_size(variables->all, kept);
    variables->ops->close(variables->reader);
    variables->reader = NULL;
}

void variables_locate(variables_t *variables, pid_t pid) {
    if (!variables->reader || variables->is_interpreted)
        return;
    g_array_set_size(variables->all, 0);
    variables->leaves = 0;
    variables->ops->locate(variables->reader, pid, add_leaf, variables);
    if (variables->leaves > LARGE_STATE)
        settle(variables);
    plan_reading(variables);
}

// The program's own mapping is the first in the list.
static uint64_t start_of_program(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    g_autofree char *maps = NULL;
    return g_file_get_contents(path, &maps, NULL, NULL) ? g_ascii_strtoull(maps, NULL, 16) : 0;
}

static bool add_globals(variables_t *variables, const char *globals, pid_t pid) {
    uint64_t start = start_of_program(pid);
    g_auto(GStrv) words = g_strsplit(globals, " ", -1);
    for (char **word = words; *word; word++) {
        char *kind = NULL;
        uint64_t offset = g_ascii_strtoull(*word, &kind, 16);
        if (*kind != ':' || (kind[1] != 'i' && kind[1] != 'f'))
            return false;
        g_autofree char *name = g_strdup_printf("+0x%" PRIx64, offset);
        variable_t variable = {.name = g_quark_from_string(name),
                               .address = start + offset,
                               .size = g_ascii_strtoull(kind + 2, NULL, 10),
                               .is_real = kind[1] == 'f'};
        if (!is_size_of_number(variable.size, variable.is_real))
            return false;
        g_array_append_val(variables->all, variable);
    }
    plan_reading(variables);
    return true;
}

static void destroy(variables_t *variables) {
    g_array_unref(variables->all);
    g_array_unref(variables->spans);
    g_byte_array_unref(variables->bytes);
    g_free(variables);
}

variables_t *variables_new(const reader_ops_t *reader, const state_desc_t *desc,
                           const char *globals, pid_t pid) {
    variables_t *variables = g_new0(variables_t, 1);
    variables->ops = reader;
    variables->is_interpreted = runs_interpreter(pid);
    variables->all = g_array_new(false, false, sizeof(variable_t));
    variables->spans = g_array_new(false, false, sizeof(struct iovec));
    variables->bytes = g_byte_array_new();
    dt_error_t ignored; // most likely, the program has no debug info
    if (reader->locate && (desc->everything || desc->fields[0]))
        variables->reader = reader->open(desc, pid, &ignored);
    if (variables->reader) {
        variables_locate(variables, pid);
    } else if (!variables->is_interpreted && !add_globals(variables, globals, pid)) {
        destroy(variables);
        return NULL;
    }
    return variables;
}

static double value_of(const variable_t *variable, const uint8_t *bytes) {
    union {
        int8_t byte;
        int16_t half;
        int32_t word;
        int64_t whole;
        float single;
        double real;
    } value;
    memcpy(&value, bytes + variable->offset, variable->size);
    switch (variable->size) {
    case 1:
        return value.byte;
    case 2:
        return value.half;
    case 4:
        return variable->is_real ? (double)value.single : (double)value.word;
    default:
        return variable->is_real ? value.real : (double)value.whole;
    }
}

typedef struct {
    number_fn *found;
    void *user;
} listener_t;

static void pass_leaf_on(void *self, const leaf_t *leaf) {
    const listener_t *listener = self;
    variable_t variable = {.size = leaf->size, .is_real = leaf->is_real};
    if (is_wanted(leaf))
        listener->found(listener->user, g_quark_from_string(leaf->path),
                        value_of(&variable, leaf->bytes));
}

// The reading stops at a span that the game has unmapped. The numbers from there on are absent.
void variables_list(variables_t *variables, pid_t pid, number_fn *found, void *user) {
    if (variables->is_interpreted && variables->reader) {
        variables->ops->locate(variables->reader, pid, pass_leaf_on, &(listener_t){found, user});
        return;
    }
    struct iovec ours = {variables->bytes->data, variables->bytes->len};
    const struct iovec *spans = (const struct iovec *)(void *)variables->spans->data;
    guint span_count = MIN(variables->spans->len, UIO_MAXIOV);
    ssize_t size = span_count ? process_vm_readv(pid, &ours, 1, spans, span_count, 0) : 0;
    for (guint i = 0; i < variables->all->len; i++) {
        const variable_t *each = &g_array_index(variables->all, variable_t, i);
        if ((ssize_t)(each->offset + each->size) <= size)
            found(user, each->name, value_of(each, variables->bytes->data));
    }
}
