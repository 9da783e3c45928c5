// The state reader for compiled games. It reads the game's memory from outside, as a debugger
// does, and the debug info (DWARF) says what the bytes mean. docs/state.md says what is listed.
//
// Opening it is slow, and is done once:
//
//     program.h    indexes the variables, structs and functions that the debug info names
//     type.h       turns DWARF's types into a few simple kinds
//     library.h    knows those of the standard libraries, and unions.h those with a tag
//     root.h       turns each field that the user has named into a variable and a type: a root
//     pattern.h    checks that each path in `ignore` and `arrays` can match something
//
// Each look at the state then starts afresh:
//
//     stack.h      finds the locals of the running functions, and location.h where any variable is
//     graph.h      copies all that the roots lead to, and replaces each pointer with a path
//     container.h  finds a container's elements on the way, and elements.c names and orders them
//     classes.h    finds an object's real class, and length.h the length of an array
//     list.c       lists that copy, as a checkpoint or a dump
//     locate.c     or gives each value in it with its address and its declaration
//     left_out.h   reports what could not be read
#include "../reader.h"

#include "graph.h"
#include "pattern.h"

typedef struct {
    program_t program;
    rules_t rules;
    root_t clock; // has no name if there is none
} dwarf_reader_t;

// Keeps a root unless it has been named before.
static void add_root(rules_t *rules, GHashTable *names, root_t root) {
    if (g_hash_table_contains(names, root.name)) {
        root_clear(&root);
        return;
    }
    g_hash_table_add(names, root.name);
    g_array_append_val(rules->roots, root);
}

static uint64_t *identity_of(const variable_t *variable) {
    uint64_t number = variable->address ? variable->address : ~(uintptr_t)variable->die.addr;
    return g_memdup2(&number, sizeof number);
}

// Adds every variable of the game's own that can change, unless it is a root already. A name that
// another variable has taken gets its file in front.
static void add_all_variables(dwarf_reader_t *reader, GHashTable *names) {
    g_autoptr(GHashTable) addresses =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < reader->rules.roots->len; i++) {
        const root_t *named = &g_array_index(reader->rules.roots, root_t, i);
        if (named->as != DECLARED_MEMBER && !strchr(named->name, '[')) // it is a whole variable
            g_hash_table_add(addresses, identity_of(&named->variable));
    }
    for (guint i = 0; i < reader->program.variables->len; i++) {
        variable_t *each = &g_array_index(reader->program.variables, variable_t, i);
        if (is_constant(&each->die) || is_foreign(&each->die) || strstr(each->name, "__") ||
            strchr(each->name, '{') || !g_hash_table_add(addresses, identity_of(each)))
            continue;
        g_autofree char *name = g_hash_table_contains(names, each->name)
                                    ? g_strconcat(each->file, ":", each->name, NULL)
                                    : g_strdup(each->name);
        add_root(&reader->rules, names, root_of(&reader->rules.types, each, name));
    }
}

static bool add_fields(dwarf_reader_t *reader, const state_desc_t *desc, dt_error_t *error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *fields = desc->fields; fields && *fields; fields++) {
        root_t root;
        if (strcmp(*fields, "auto") == 0) {
            add_all_variables(reader, names);
        } else if (strcmp(*fields, "auto:locals") == 0) {
            reader->rules.has_locals = true;
        } else if (root_parse(&root, &reader->rules.types, *fields, error)) {
            add_root(&reader->rules, names, root);
        } else {
            root_clear(&root);
            return false;
        }
    }
    if (desc->everything) {
        add_all_variables(reader, names);
        reader->rules.has_locals = true;
    }
    return true;
}

// Drops the roots that are ignored, and those of "auto" that cannot be read.
static bool keep_readable_roots(dwarf_reader_t *reader, dt_error_t *error) {
    rules_t *rules = &reader->rules;
    for (guint i = 0; i < rules->roots->len;) {
        const root_t *root = &g_array_index(rules->roots, root_t, i);
        g_autoptr(GString) path = g_string_new(root->name);
        bool is_unread = root->value.type->kind == TYPE_OPAQUE || !root->value.type->size;
        if (is_unread)
            left_out_path(&rules->left_out, root->name, TYPE_NOT_READ);
        if (is_unread || (is_ignored(rules, path) && !rules->everything))
            g_array_remove_index(rules->roots, i);
        else
            i++;
    }
    return rules->roots->len || rules->has_locals ||
           dt_fail(error,
                   "[state] leaves no field of %s to read. If it keeps its state in a local "
                   "variable, name that, as in \"main::game\"",
                   reader->program.path);
}

static bool parse_number(dwarf_reader_t *reader, root_t *root, const char *text,
                         dt_error_t *error) {
    return root_parse(root, &reader->rules.types, text, error) &&
           (is_whole_number(root->value.type) || dt_fail(error, "'%s' is no whole number", text));
}

static bool add_array(dwarf_reader_t *reader, const char *text, dt_error_t *error) {
    const char *bracket = strrchr(text, '[');
    if (!bracket || bracket == text || !g_str_has_suffix(text, "]") || bracket[1] == ']')
        return dt_fail(error, "the array '%s' needs what counts it, as in \"items[item_count]\"",
                       text);
    g_autofree char *pointer = g_strndup(text, (size_t)(bracket - text));
    array_rule_t rule = {.pointer = g_pattern_spec_new(pointer),
                         .counter = g_strndup(bracket + 1, strlen(bracket) - 2)};
    gint64 length = -1;
    bool is_number = g_ascii_string_to_signed(rule.counter, 10, 0, INT32_MAX, &length, NULL);
    rule.length = length;
    bool is_global = !is_number && parse_number(reader, &rule.global, rule.counter, error);
    if (!is_global)
        rule.global.value.type = NULL;
    g_array_append_val(reader->rules.arrays, rule);
    if (g_str_equal(pointer, "*") && is_number)
        return true;
    if (!is_global && !is_number && !strpbrk(pointer, ".*>")) // only a member has others beside it
        return false;
    return pattern_can_match(&reader->rules.types, reader->rules.roots, pointer,
                             is_global || is_number ? "" : rule.counter) ||
           dt_fail(error,
                   "'%s' in 'arrays' matches no pointer in the fields of [state] that '%s' could "
                   "count. Correct it, or remove it",
                   text, rule.counter);
}

static bool add_ignored(dwarf_reader_t *reader, const char *path, dt_error_t *error) {
    g_ptr_array_add(reader->rules.ignore, g_pattern_spec_new(path));
    return reader->rules.has_locals || // they come and go
           pattern_can_match(&reader->rules.types, reader->rules.roots, path, NULL) ||
           dt_fail(error,
                   "'%s' in 'ignore' matches nothing in the fields of [state]. Spell it as a "
                   "difference does, as in \"*.redraw\", or remove it",
                   path);
}

static void clear_array_rule(gpointer data) {
    array_rule_t *rule = data;
    g_pattern_spec_free(rule->pointer);
    g_free(rule->counter);
    root_clear(&rule->global);
}

static bool read_desc(dwarf_reader_t *reader, const state_desc_t *desc, dt_error_t *error) {
    if (!add_fields(reader, desc, error))
        return false;
    for (const char *const *each = desc->ignore; each && *each; each++)
        if (!add_ignored(reader, *each, error))
            return false;
    for (const char *const *each = desc->arrays; each && *each; each++)
        if (!add_array(reader, *each, error))
            return false;
    return keep_readable_roots(reader, error) &&
           (!desc->clock || parse_number(reader, &reader->clock, desc->clock, error));
}

static void close_reader(void *self) {
    dwarf_reader_t *reader = self;
    root_clear(&reader->clock);
    g_ptr_array_unref(reader->rules.ignore);
    g_array_unref(reader->rules.arrays);
    g_array_unref(reader->rules.roots);
    left_out_close(&reader->rules.left_out);
    types_close(&reader->rules.types);
    program_close(&reader->program);
    g_free(reader);
}

static void *open_reader(const state_desc_t *desc, pid_t pid, dt_error_t *error) {
    dwarf_reader_t *reader = g_new0(dwarf_reader_t, 1);
    rules_t *rules = &reader->rules;
    rules->roots = g_array_new(false, false, sizeof(root_t));
    rules->arrays = g_array_new(false, false, sizeof(array_rule_t));
    rules->ignore = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    g_array_set_clear_func(rules->roots, root_clear);
    g_array_set_clear_func(rules->arrays, clear_array_rule);
    rules->everything = desc->everything;
    left_out_open(&rules->left_out, desc->left_out, desc->user);
    types_open(&rules->types, &reader->program);
    rules->types.reads_foreign_unions = desc->everything;
    if (program_open(&reader->program, pid, desc->debugger, error) &&
        read_desc(reader, desc, error))
        return reader;
    close_reader(reader);
    return NULL;
}

static void list_fields(void *self, pid_t pid, dt_fields_t *fields) {
    dwarf_reader_t *reader = self;
    program_look_at(&reader->program, pid);
    graph_t *graph = graph_read(&reader->rules);
    graph_list(graph, &reader->rules, fields);
    graph_destroy(graph);
}

static bool read_clock(void *self, pid_t pid, int64_t *ticks) {
    dwarf_reader_t *reader = self;
    program_look_at(&reader->program, pid);
    return reader->clock.name && root_read_number(&reader->clock, &reader->program, ticks);
}

static void locate(void *self, pid_t pid, leaf_fn *found, void *user) {
    dwarf_reader_t *reader = self;
    program_look_at(&reader->program, pid);
    graph_t *graph = graph_read(&reader->rules);
    graph_locate(graph, &reader->rules, found, user);
    graph_destroy(graph);
}

static void prepare(const state_desc_t *desc) {
    (void)desc;
    g_setenv(ENV_BLOCKS, "1", true);
}

static const reader_ops_t dwarf_reader = {.name = "dwarf",
                                          .prepare = prepare,
                                          .open = open_reader,
                                          .close = close_reader,
                                          .list = list_fields,
                                          .clock = read_clock,
                                          .locate = locate};
REGISTER_READER(dwarf_reader)
