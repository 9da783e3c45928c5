// Usage: reader PID [field|ignore|array|clock TEXT]...
// Prints that process's checkpoint and then its dump, one line each. Or it prints why not, and
// exits with 2.
#include "../../../remote/host/state/reader.h"
#include "fields.h"

#include <stdio.h>
#include <stdlib.h>

static const reader_ops_t *dwarf;
static pid_t pid;

static void list_fields(void *reader, dt_fields_t *fields) {
    reader_list_with_clock(dwarf, reader, pid, fields);
}

static const char **collect(const char *kind, int argc, char **argv) {
    const char **texts = calloc((size_t)argc, sizeof *texts);
    for (int i = 2, count = 0; i + 1 < argc; i += 2)
        if (strcmp(argv[i], kind) == 0)
            texts[count++] = argv[i + 1];
    return texts;
}

static bool put_all(dt_buffer_t *out, void *reader, dt_error_t *error) {
    if (!dt_put_checkpoint(out, list_fields, reader, NULL, error))
        return false;
    dt_put(out, "\n");
    return dt_put_dump(out, list_fields, reader, error);
}

int main(int argc, char **argv) {
    static const char **lists[4];
    dwarf = reader_named("dwarf");
    pid = (pid_t)strtol(argv[1], NULL, 10);
    state_desc_t desc = {.fields = lists[0] = collect("field", argc, argv),
                         .ignore = lists[1] = collect("ignore", argc, argv),
                         .arrays = lists[2] = collect("array", argc, argv),
                         .clock = *(lists[3] = collect("clock", argc, argv))};
    dt_error_t error;
    dt_buffer_t out = {0};
    void *reader = dwarf->open(&desc, pid, &error);
    bool listed = reader && put_all(&out, reader, &error);
    puts(listed ? dt_buffer_text(&out) : error.message);
    dt_buffer_free(&out);
    if (reader)
        dwarf->close(reader);
    return listed ? 0 : 2;
}
