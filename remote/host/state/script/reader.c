// The state reader for games in Python and Lua. docs/interpreters.md says what is listed.
//
// Only the interpreter knows how its objects are laid out. So the shim copies them through the
// interpreter's own functions, whenever this reader asks. Each look then starts afresh:
//
//     copy.h      fetches that copy, and settles which variable a name stands for
//     tree.h      follows the fields, and gives each object the one path that owns it
//     node.h      spells those paths
//     order.h     sorts what has no order of its own
//     output.c    lists the tree, or gives each value in it
#include "tree.h"

typedef struct {
    state_desc_t desc;
    GStrv fields;
    char *request;
    memory_t *memory;
    copy_t copy;
    tree_t tree;
    GHashTable *told; // the paths that have been reported as left out
} script_reader_t;

// Once the interpreter has ended, the shim's last copy stands for it.
static bool look(script_reader_t *reader, pid_t pid, bool checks_names) {
    const state_desc_t *desc = &reader->desc;
    if (desc->ask_for_objects)
        desc->ask_for_objects(desc->game, reader->request, checks_names);
    memory_look_at(reader->memory, pid);
    return copy_fetch(&reader->copy, reader->memory);
}

static void close_reader(void *self) {
    script_reader_t *reader = self;
    g_hash_table_unref(reader->told);
    tree_close(&reader->tree);
    copy_close(&reader->copy);
    memory_destroy(reader->memory);
    g_free(reader->request);
    g_strfreev(reader->fields);
    g_free(reader);
}

static void choose_fields(script_reader_t *reader, const state_desc_t *desc) {
    g_autoptr(GStrvBuilder) fields = g_strv_builder_new();
    if (desc->fields)
        g_strv_builder_addv(fields, (const char **)desc->fields);
    if (desc->everything)
        g_strv_builder_add_many(fields, ALL_GLOBALS, ALL_LOCALS, NULL);
    reader->fields = g_strv_builder_end(fields);
    g_autofree char *lines = g_strjoinv("\n", reader->fields);
    reader->request = g_strconcat(lines, "\n", desc->clock, NULL);
}

static bool check_fields(script_reader_t *reader, pid_t pid, dt_error_t *error) {
    if (strlen(reader->request) >= LONGEST_REQUEST)
        return dt_fail(error, "[state] names too many fields. Name what holds them instead");
    if (!look(reader, pid, reader->desc.ask_for_objects != NULL))
        return dt_fail(error, "the objects of this interpreter cannot be read. That takes a hosted "
                              "game in CPython 3.11 or later, LuaJIT, or Lua 5.2 or later");
    g_auto(GStrv) lines = g_strsplit(reader->request, "\n", -1);
    guint unknown = reader->desc.ask_for_objects ? reader->copy.header.unknown_line : 0;
    if (unknown && unknown <= g_strv_length(lines))
        return dt_fail(error,
                       "the game has no variable '%s'. Name a global, as in \"score\" or "
                       "\"module.score\", or a local, as in \"main::game\"",
                       lines[unknown - 1]);
    copied_t clock =
        reader->desc.clock ? tree_find(&reader->tree, reader->desc.clock) : (copied_t){0};
    return clock.kind == COPIED_NOTHING || clock.kind == COPIED_WHOLE ||
           dt_fail(error, "'%s' is no whole number", reader->desc.clock);
}

static void *open_reader(const state_desc_t *desc, pid_t pid, dt_error_t *error) {
    script_reader_t *reader = g_new0(script_reader_t, 1);
    reader->desc = *desc;
    reader->memory = memory_new(desc->debugger);
    reader->told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    copy_open(&reader->copy);
    tree_open(&reader->tree, &reader->copy, desc->ignore);
    choose_fields(reader, desc);
    if (check_fields(reader, pid, error))
        return reader;
    close_reader(reader);
    return NULL;
}

// All elements of a list are reported as one, as in "monsters[].image".
static void tell_left_out(script_reader_t *reader, guint index, const char *reason) {
    GString *path = reader->tree.scratch;
    const char *whole = path_of_node(&reader->tree, index);
    g_string_truncate(path, 0);
    for (bool is_in_brackets = false; *whole; whole++) {
        is_in_brackets &= *whole != ']';
        if (!is_in_brackets)
            g_string_append_c(path, *whole);
        is_in_brackets |= *whole == '[';
    }
    if (g_hash_table_contains(reader->told, path->str))
        return;
    g_hash_table_add(reader->told, g_strdup(path->str));
    reader->desc.left_out(reader->desc.user, path->str, reason);
}

static void report_left_out(script_reader_t *reader) {
    for (guint i = 0; i < reader->tree.nodes->len; i++) {
        const node_t *node = node_at(&reader->tree, i);
        if (node->kind == NODE_TOO_DEEP)
            tell_left_out(reader, i, "it is nested too deeply; name it as a field of its own");
        else if (node->kind == NODE_TOO_LARGE)
            tell_left_out(reader, i, "the state is too large; name a part of it");
        else if (node->kind == NODE_PLAIN && node->value.kind == COPIED_UNREAD)
            tell_left_out(reader, i, "it belongs to the interpreter or to a library");
    }
}

static void list_fields(void *self, pid_t pid, dt_fields_t *fields) {
    script_reader_t *reader = self;
    look(reader, pid, false);
    tree_grow(&reader->tree, (const char *const *)reader->fields);
    if (reader->desc.left_out)
        report_left_out(reader);
    tree_list(&reader->tree, fields);
}

static bool read_clock(void *self, pid_t pid, int64_t *ticks) {
    script_reader_t *reader = self;
    if (!reader->desc.clock)
        return false;
    look(reader, pid, false);
    copied_t clock = tree_find(&reader->tree, reader->desc.clock);
    *ticks = clock.whole;
    return clock.kind == COPIED_WHOLE;
}

static void locate(void *self, pid_t pid, leaf_fn *found, void *user) {
    script_reader_t *reader = self;
    look(reader, pid, false);
    tree_grow(&reader->tree, (const char *const *)reader->fields);
    tree_locate(&reader->tree, found, user);
}

static const reader_ops_t script_reader = {.name = "script",
                                           .open = open_reader,
                                           .close = close_reader,
                                           .list = list_fields,
                                           .clock = read_clock,
                                           .locate = locate};
REGISTER_READER(script_reader)
