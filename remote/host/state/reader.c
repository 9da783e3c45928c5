#include "reader.h"

#include <glib.h>

static GSList *readers;

void reader_register(const reader_ops_t *ops) {
    readers = g_slist_append(readers, (gpointer)ops);
}

const reader_ops_t *reader_named(const char *name) {
    for (const GSList *each = readers; each; each = each->next) {
        const reader_ops_t *ops = each->data;
        if (g_str_equal(ops->name, name))
            return ops;
    }
    return NULL;
}

void reader_list_with_clock(const reader_ops_t *ops, void *self, pid_t pid, dt_fields_t *fields) {
    int64_t ticks;
    if (ops->clock(self, pid, &ticks))
        dt_turn(fields, MAX(ticks, 0));
    ops->list(self, pid, fields);
}
