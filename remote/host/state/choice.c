#include "choice.h"

#include "../../shim/objects.h"

#include <glib.h>

typedef struct {
    const reader_ops_t *ops;
    void *reader;
} chosen_t;

bool runs_interpreter(pid_t pid) {
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *program = g_file_read_link(link, NULL);
    return program && (is_program(program, "python") || is_lua_program(program));
}

static void prepare(const state_desc_t *desc) {
    const reader_ops_t *compiled = reader_named("dwarf");
    if (compiled->prepare)
        compiled->prepare(desc);
}

static void *open_reader(const state_desc_t *desc, pid_t pid, dt_error_t *error) {
    chosen_t chosen = {.ops = reader_named(runs_interpreter(pid) ? "script" : "dwarf")};
    chosen.reader = chosen.ops->open(desc, pid, error);
    return chosen.reader ? g_memdup2(&chosen, sizeof chosen) : NULL;
}

static void close_reader(void *self) {
    chosen_t *chosen = self;
    chosen->ops->close(chosen->reader);
    g_free(chosen);
}

static void list_fields(void *self, pid_t pid, dt_fields_t *fields) {
    const chosen_t *chosen = self;
    chosen->ops->list(chosen->reader, pid, fields);
}

static bool read_clock(void *self, pid_t pid, int64_t *ticks) {
    const chosen_t *chosen = self;
    return chosen->ops->clock(chosen->reader, pid, ticks);
}

static void locate(void *self, pid_t pid, leaf_fn *found, void *user) {
    const chosen_t *chosen = self;
    chosen->ops->locate(chosen->reader, pid, found, user);
}

static const reader_ops_t chosen_reader = {.name = "auto",
                                           .prepare = prepare,
                                           .open = open_reader,
                                           .close = close_reader,
                                           .list = list_fields,
                                           .clock = read_clock,
                                           .locate = locate};
REGISTER_READER(chosen_reader)
