#include "left_out.h"

void left_out_open(left_out_t *left_out, left_out_fn *report, void *user) {
    *left_out = (left_out_t){.report = report,
                             .user = user,
                             .seen = g_hash_table_new(NULL, NULL),
                             .told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void left_out_close(left_out_t *left_out) {
    g_hash_table_unref(left_out->told);
    g_hash_table_unref(left_out->seen);
}

static char *without_indices(const char *path) {
    GString *general = g_string_new("");
    for (const char *at = path; *at; at++) {
        g_string_append_c(general, *at);
        if (*at == '[')
            at += strcspn(at + 1, "]");
    }
    return g_string_free(general, false);
}

void left_out_path(left_out_t *left_out, const char *path, const char *reason) {
    if (!left_out->report)
        return;
    char *general = without_indices(path);
    if (g_hash_table_add(left_out->told, general))
        left_out->report(left_out->user, general, reason);
}

void left_out_pointer(left_out_t *left_out, const member_t *member, const char *path,
                      const char *reason) {
    if (!member || g_hash_table_add(left_out->seen, (gpointer)member))
        left_out_path(left_out, path, reason);
}

static void search(left_out_t *left_out, const type_t *type, const char *path) {
    if (type->kind == TYPE_ARRAY) {
        g_autofree char *element = g_strconcat(path, "[]", NULL);
        search(left_out, type->element, element);
    }
    if (type->kind != TYPE_STRUCT)
        return;
    for (guint i = 0; i < type->unread->len; i++) {
        const unread_t *member = &g_array_index(type->unread, unread_t, i);
        g_autofree char *inner = g_strconcat(path, *member->name ? "." : "", member->name, NULL);
        left_out_path(left_out, inner, member->reason);
    }
    for (guint i = 0; i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        g_autofree char *inner = g_strconcat(path, *member->name ? "." : "", member->name, NULL);
        search(left_out, member->type, inner);
    }
}

void left_out_members(left_out_t *left_out, const type_t *type, const char *path, bool is_root) {
    if (!left_out->report)
        return;
    // An object holds a copy of its type, so that is known by what the copy points to.
    const void *identity = type->kind == TYPE_ARRAY ? (void *)type->element : type->members;
    if (is_root || g_hash_table_add(left_out->seen, (gpointer)identity))
        search(left_out, type, path);
}
