// Usage: reader PID [field|ignore|array|clock TEXT]...
// Prints that process's checkpoint and then its dump, one line each; or why not, and exits 2.
#include "../../../remote/host/state/state.h"
#include "fields.h"

#include <stdio.h>
#include <stdlib.h>

static pid_t pid;

static void list_fields(void *state, dt_fields_t *fields) {
    state_list(state, pid, fields);
}

static const char **collect(const char *kind, int argc, char **argv) {
    const char **texts = calloc((size_t)argc, sizeof *texts);
    for (int i = 2, count = 0; i + 1 < argc; i += 2)
        if (strcmp(argv[i], kind) == 0)
            texts[count++] = argv[i + 1];
    return texts;
}

int main(int argc, char **argv) {
    static const char **lists[4];
    pid = (pid_t)strtol(argv[1], NULL, 10);
    state_desc_t desc = {.fields = lists[0] = collect("field", argc, argv),
                         .ignore = lists[1] = collect("ignore", argc, argv),
                         .arrays = lists[2] = collect("array", argc, argv),
                         .clock = *(lists[3] = collect("clock", argc, argv))};
    dt_error_t error;
    dt_buffer_t out = {0};
    state_t *state = state_new(pid, &desc, &error);
    bool listed = state && dt_put_checkpoint(&out, list_fields, state, NULL, &error);
    dt_put(&out, "\n");
    listed = listed && dt_put_dump(&out, list_fields, state, &error);
    puts(listed ? dt_buffer_text(&out) : error.message);
    dt_buffer_free(&out);
    state_destroy(state);
    return listed ? 0 : 2;
}
