#include "state.h"

#include "graph.h"
#include "pattern.h"

struct state {
    program_t program;
    rules_t rules;
    root_t clock; // has no name if there is none
};

// Keeps a root unless it has been named before.
static void add_root(rules_t *rules, GHashTable *names, root_t root) {
    if (g_hash_table_contains(names, root.name)) {
        root_clear(&root);
        return;
    }
    g_hash_table_add(names, root.name);
    g_array_append_val(rules->roots, root);
}

// Every variable of the game's own that can change. A name that is taken gets its file in front.
static void add_all_variables(state_t *state, GHashTable *names) {
    g_autoptr(GHashTable) addresses = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < state->program.variables->len; i++) {
        variable_t *each = &g_array_index(state->program.variables, variable_t, i);
        if (is_constant(&each->die) || is_foreign(&each->die) || strstr(each->name, "__") ||
            !g_hash_table_add(addresses, &each->address))
            continue;
        type_t *type = type_of(&state->rules.types, &each->die);
        char *name = g_hash_table_contains(names, each->name)
                         ? g_strconcat(each->file, ":", each->name, NULL)
                         : g_strdup(each->name);
        add_root(&state->rules, names,
                 (root_t){.name = name, .value.type = type, .offsets = {each->address}});
    }
}

static bool add_fields(state_t *state, const char *const *fields, dt_error_t *error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (; fields && *fields; fields++) {
        root_t root;
        if (strcmp(*fields, "auto") == 0) {
            add_all_variables(state, names);
        } else if (root_parse(&root, &state->rules.types, *fields, error)) {
            add_root(&state->rules, names, root);
        } else {
            root_clear(&root);
            return false;
        }
    }
    return true;
}

// Drops the roots that are ignored, and those of "auto" that cannot be read.
static bool keep_readable_roots(state_t *state, dt_error_t *error) {
    rules_t *rules = &state->rules;
    for (guint i = 0; i < rules->roots->len;) {
        const root_t *root = &g_array_index(rules->roots, root_t, i);
        g_autoptr(GString) path = g_string_new(root->name);
        bool is_unread = root->value.type->kind == TYPE_OPAQUE || !root->value.type->size;
        if (is_unread)
            left_out_path(&rules->left_out, root->name, TYPE_NOT_READ);
        if (is_unread || is_ignored(rules, path))
            g_array_remove_index(rules->roots, i);
        else
            i++;
    }
    return rules->roots->len ||
           dt_fail(error,
                   "[state] leaves no field of %s to read. If it keeps its state in a local "
                   "variable, name that, as in \"main::game\"",
                   state->program.path);
}

static bool parse_number(state_t *state, root_t *root, const char *text, dt_error_t *error) {
    return root_parse(root, &state->rules.types, text, error) &&
           (is_whole_number(root->value.type) || dt_fail(error, "'%s' is no whole number", text));
}

static bool add_array(state_t *state, const char *text, dt_error_t *error) {
    const char *bracket = strrchr(text, '[');
    if (!bracket || bracket == text || !g_str_has_suffix(text, "]") || bracket[1] == ']')
        return dt_fail(error, "the array '%s' needs what counts it, as in \"items[item_count]\"",
                       text);
    g_autofree char *pointer = g_strndup(text, (size_t)(bracket - text));
    array_rule_t rule = {.pointer = g_pattern_spec_new(pointer),
                         .counter = g_strndup(bracket + 1, strlen(bracket) - 2)};
    bool is_global = parse_number(state, &rule.global, rule.counter, error);
    if (!is_global)
        rule.global.value.type = NULL;
    g_array_append_val(state->rules.arrays, rule);
    if (!is_global && !strpbrk(pointer, ".*>")) // only a member has others beside it
        return false;
    return pattern_can_match(&state->rules.types, state->rules.roots, pointer,
                             is_global ? "" : rule.counter) ||
           dt_fail(error,
                   "'%s' in 'arrays' matches no pointer in the fields of [state] that '%s' could "
                   "count. Correct it, or remove it",
                   text, rule.counter);
}

static bool add_ignored(state_t *state, const char *path, dt_error_t *error) {
    g_ptr_array_add(state->rules.ignore, g_pattern_spec_new(path));
    return pattern_can_match(&state->rules.types, state->rules.roots, path, NULL) ||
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

static bool read_desc(state_t *state, const state_desc_t *desc, dt_error_t *error) {
    if (!add_fields(state, desc->fields, error))
        return false;
    for (const char *const *each = desc->ignore; each && *each; each++)
        if (!add_ignored(state, *each, error))
            return false;
    for (const char *const *each = desc->arrays; each && *each; each++)
        if (!add_array(state, *each, error))
            return false;
    return keep_readable_roots(state, error) &&
           (!desc->clock || parse_number(state, &state->clock, desc->clock, error));
}

state_t *state_new(pid_t pid, const state_desc_t *desc, dt_error_t *error) {
    state_t *state = g_new0(state_t, 1);
    rules_t *rules = &state->rules;
    rules->roots = g_array_new(false, false, sizeof(root_t));
    rules->arrays = g_array_new(false, false, sizeof(array_rule_t));
    rules->ignore = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    g_array_set_clear_func(rules->roots, root_clear);
    g_array_set_clear_func(rules->arrays, clear_array_rule);
    left_out_open(&rules->left_out, desc->left_out);
    types_open(&rules->types, &state->program);
    if (program_open(&state->program, pid, error) && read_desc(state, desc, error))
        return state;
    state_destroy(state);
    return NULL;
}

void state_destroy(state_t *state) {
    if (!state)
        return;
    root_clear(&state->clock);
    g_ptr_array_unref(state->rules.ignore);
    g_array_unref(state->rules.arrays);
    g_array_unref(state->rules.roots);
    left_out_close(&state->rules.left_out);
    types_close(&state->rules.types);
    program_close(&state->program);
    g_free(state);
}

static bool state_read_clock(state_t *state, pid_t pid, int64_t *clock) {
    return state->clock.name && root_read_number(&state->clock, pid, clock);
}

void state_list(state_t *state, pid_t pid, dt_fields_t *fields) {
    int64_t clock;
    if (state_read_clock(state, pid, &clock))
        dt_turn(fields, MAX(clock, 0));
    graph_t *graph = graph_read(&state->rules, pid);
    graph_list(graph, &state->rules, fields);
    graph_destroy(graph);
}
