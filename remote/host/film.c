#include "film.h"

#include "../shim/channel.h"
#include "inspect.h"

#include <errno.h>
#include <fields.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *film, *left_out;

// Line by line, since the harness may kill the host at any time.
static FILE *open_lines(const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        give_up("cannot write the film %s: %s", path, strerror(errno));
    setlinebuf(file);
    return file;
}

static void note_left_out(const char *path, const char *reason) {
    fprintf(left_out, "%s\t%s\n", path, reason);
}

void film_open(const options_t *options) {
    if (!options->film)
        return;
    g_autofree char *beside = g_strconcat(options->film, ".left-out", NULL);
    film = open_lines(options->film);
    left_out = open_lines(beside);
    report_left_out_to(note_left_out);
}

void film_take(game_t *game, occasion_t occasion, dt_fields_fn *list_fields, void *context,
               uint64_t picture_hash) {
    static const char *const occasions[] = {
        [OCCASION_WAIT] = "", [OCCASION_OUTPUT] = ",\"output\"", [OCCASION_EXIT] = ",\"exit\""};
    if (!film || game_is_over(game))
        return;
    char *checkpoint = dt_checkpoint(list_fields, context);
    fprintf(film, "[%" PRId64 ",%s,\"%016" PRIx64 "\"%s]\n", game_time(game) / MILLISECOND,
            checkpoint ? checkpoint : "{}", picture_hash, occasions[occasion]);
    free(checkpoint);
}

void film_dump(const options_t *options, dt_fields_fn *list_fields, void *context) {
    g_autofree char *path = g_strconcat(options->film, ".dump", NULL);
    dt_buffer_t dump = {0};
    if (dt_put_dump(&dump, list_fields, context, NULL) && dt_buffer_text(&dump))
        g_file_set_contents(path, dump.bytes, (gssize)dump.size, NULL);
    dt_buffer_free(&dump);
}
