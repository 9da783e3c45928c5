#include "film.h"

#include "support.h"

#include <errno.h>
#include <fields.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct film {
    const char *path;
    FILE *lines, *left_out;
};

// Line by line, since the harness may kill the host at any time.
static FILE *open_lines(const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        give_up("cannot write the film %s: %s", path, strerror(errno));
    setlinebuf(file);
    return file;
}

film_t *film_new(const char *path) {
    g_autofree char *beside = g_strconcat(path, ".left-out", NULL);
    film_t *film = allocate(sizeof *film);
    film->path = path;
    film->lines = open_lines(path);
    film->left_out = open_lines(beside);
    return film;
}

void film_add(film_t *film, int64_t time, const char *checkpoint, uint64_t picture_hash,
              occasion_t occasion) {
    static const char *const occasions[] = {
        [OCCASION_WAIT] = "", [OCCASION_OUTPUT] = ",\"output\"", [OCCASION_EXIT] = ",\"exit\""};
    fprintf(film->lines, "[%" PRId64 ",%s,\"%016" PRIx64 "\"%s]\n", time / MILLISECOND,
            checkpoint ? checkpoint : "{}", picture_hash, occasions[occasion]);
}

void film_note_left_out(void *film, const char *path, const char *reason) {
    fprintf(((film_t *)film)->left_out, "%s\t%s\n", path, reason);
}

void film_dump(film_t *film, dt_fields_fn *list_fields, void *context) {
    g_autofree char *path = g_strconcat(film->path, ".dump", NULL);
    dt_buffer_t dump = {0};
    if (dt_put_dump(&dump, list_fields, context, NULL) && dt_buffer_text(&dump))
        g_file_set_contents(path, dump.bytes, (gssize)dump.size, NULL);
    dt_buffer_free(&dump);
}
