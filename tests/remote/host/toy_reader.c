// A whole state reader, as small as one can be. Like a reader for an interpreter, it asks the game
// for help through its environment. The game then keeps each field in a file in its working folder.
#include "../../../remote/host/state/reader.h"

#include <glib.h>

// NULL if the game has no such field.
static char *read_field(pid_t pid, const char *name) {
    g_autofree char *path = g_strdup_printf("/proc/%d/cwd/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : NULL;
}

static void prepare(const state_desc_t *desc) {
    (void)desc;
    g_setenv("TOY_READER", "listening", true);
}

static void *open_toy(const state_desc_t *desc, pid_t pid, dt_error_t *error) {
    for (const char *const *name = desc->fields; *name; name++) {
        g_autofree char *value = read_field(pid, *name);
        if (!value) {
            dt_fail(error, "the game keeps no file called '%s'", *name);
            return NULL;
        }
    }
    return g_memdup2(desc, sizeof *desc);
}

static void list_fields(void *self, pid_t pid, dt_fields_t *fields) {
    const state_desc_t *desc = self;
    for (const char *const *name = desc->fields; *name; name++) {
        g_autofree char *value = read_field(pid, *name);
        dt_text(fields, *name, value);
    }
}

static bool read_clock(void *self, pid_t pid, int64_t *ticks) {
    const state_desc_t *desc = self;
    g_autofree char *value = desc->clock ? read_field(pid, desc->clock) : NULL;
    if (value)
        *ticks = g_ascii_strtoll(value, NULL, 10);
    return value != NULL;
}

static const reader_ops_t toy_reader = {.name = "toy",
                                        .prepare = prepare,
                                        .open = open_toy,
                                        .close = g_free,
                                        .list = list_fields,
                                        .clock = read_clock};
REGISTER_READER(toy_reader)
