#include "display.h"

static GSList *displays;

void display_register(const display_ops_t *ops) {
    displays = g_slist_append(displays, (gpointer)ops);
}

const display_ops_t *display_named(const char *name) {
    g_autoptr(GString) names = g_string_new("");
    for (const GSList *each = displays; each; each = each->next) {
        const display_ops_t *ops = each->data;
        if (g_str_equal(ops->name, name))
            return ops;
        g_string_append_printf(names, " %s", ops->name);
    }
    give_up("this host has no display called '%s'; choose from:%s", name, names->str);
}
