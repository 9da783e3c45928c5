#include "features.h"

#include "../../library/feature_source.h"
#include "../../library/request.h"
#include "../state/choice.h"
#include "numbers.h"
#include "variables.h"

#include <string.h>

enum {
    FLAG_ENDED = 1,
    FLAG_READS_LINES = 2,
    FLAG_CHANGED = 4,
    FLAG_CHANGED_WIDELY = 8,
    FLAG_RUNS_ON = 16, // time alone may wake the game
    // Chosen by judgement. A move changes two rows or so, and a new level changes most of them.
    FEWEST_WIDE_PARTS = 4,
    WIDE_PERCENT = 50 // of the parts that are not empty
};

typedef struct {
    host_t *host;
    numbers_t *numbers;
    state_desc_t state;
    variables_t *variables; // NULL until they are asked for
    pid_t located_in;
    GStrv ends;
    sketch_t last;
    bool read_lines;
} features_t;

// ---- The request -------------------------------------------------------------------------------

// Returns NULL unless the field is a list of texts, or absent.
static GStrv texts_in(const cJSON *request, const char *name) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(request, name);
    if (list && !cJSON_IsArray(list))
        return NULL;
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (const cJSON *each = list ? list->child : NULL; each; each = each->next) {
        if (!cJSON_IsString(each))
            return NULL;
        g_strv_builder_add(texts, each->valuestring);
    }
    return g_strv_builder_end(texts);
}

static bool open_variables(features_t *features, const cJSON *request, const char *globals,
                           dt_error_t *error) {
    const host_t *host = features->host;
    if (features->variables)
        return dt_fail(error, "'variables' can be given only once");
    g_auto(GStrv) fields = texts_in(request, "fields");
    g_auto(GStrv) arrays = texts_in(request, "arrays");
    if (!fields || !arrays)
        return dt_fail(error, "'fields' and 'arrays' must be lists of texts");
    features->state = (state_desc_t){.fields = (const char *const *)fields,
                                     .arrays = (const char *const *)arrays,
                                     .everything = !fields[0],
                                     .ask_for_objects = game_ask_for_objects,
                                     .game = host->game};
    features->located_in = game_process(host->game);
    features->variables = variables_new(reader_named(host->options->reader), &features->state,
                                        globals, features->located_in);
    if (!features->variables)
        return dt_fail(error, "'variables' must be words such as 4a10:i4 and 4a18:f8");
    fields = arrays = NULL; // the state keeps them
    return true;
}

static bool configure(void *self, const cJSON *request, dt_error_t *error) {
    features_t *features = self;
    features->host->is_searched = true;
    // The text is empty if only the fields are to be read.
    const char *globals =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(request, "variables"));
    if (!globals && cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(request, "objects")) &&
        runs_interpreter(game_process(features->host->game)))
        globals = "";
    if (globals && !open_variables(features, request, globals, error))
        return false;
    if (cJSON_HasObjectItem(request, "ends")) {
        g_strfreev(features->ends);
        features->ends = texts_in(request, "ends");
        if (!features->ends)
            return dt_fail(error, "'ends' must be a list of texts");
    }
    const cJSON *mute = cJSON_GetObjectItemCaseSensitive(request, "mute");
    for (const cJSON *each = mute ? mute->child : NULL; each; each = each->next)
        if (!cJSON_IsNumber(each) || !numbers_mute(features->numbers, (unsigned)each->valueint))
            return dt_fail(error, "'mute' must list the indexes of numbers that were reported");
    return true;
}

// ---- The report --------------------------------------------------------------------------------

static bool shows_an_end(const features_t *features) {
    display_t display = features->host->display;
    if (!features->ends || !features->ends[0] || display.ops->has_pixels)
        return false;
    dt_screen_t screen;
    display.ops->frame(display.self, &screen);
    g_autoptr(GString) text = g_string_new("");
    size_t stride = screen.stride ? screen.stride / sizeof *screen.glyphs : 1;
    for (int i = 0; screen.glyphs && i < screen.width * screen.height; i++)
        g_string_append_unichar(text, MAX(screen.glyphs[(size_t)i * stride], ' '));
    for (char **end = features->ends; *end; end++)
        if (strstr(text->str, *end))
            return true;
    return false;
}

static bool differ_widely(const sketch_t *a, const sketch_t *b) {
    int used = 0;
    int differing = 0;
    for (int i = 0; i < MIN(a->part_count, b->part_count); i++) {
        used += a->parts[i] || b->parts[i];
        differing += a->parts[i] != b->parts[i];
    }
    return differing >= FEWEST_WIDE_PARTS && 100 * differing >= WIDE_PERCENT * used;
}

// Another process is a restored copy, whose pointers may lead elsewhere. A move in real time lasts
// many frames, and beside those the reader's work is slight.
static void read_numbers(features_t *features, bool has_changed_widely) {
    const host_t *host = features->host;
    display_t display = host->display;
    if (display.ops->list_numbers)
        display.ops->list_numbers(display.self, numbers_set, features->numbers);
    if (!features->variables || game_is_over(host->game))
        return;
    pid_t pid = game_process(host->game);
    if (pid != features->located_in || has_changed_widely || display.ops->stepping == &by_ticks)
        variables_locate(features->variables, pid);
    features->located_in = pid;
    variables_list(features->variables, pid, numbers_set, features->numbers);
}

static bool report(void *self, bool is_first, dt_buffer_t *out) {
    features_t *features = self;
    const host_t *host = features->host;
    sketch_t sketch;
    host->display.ops->sketch(host->display.self, &sketch);
    bool has_ended = game_is_over(host->game) || shows_an_end(features);
    bool reads_lines = host->display.ops->stepping == &by_keys && game_reads_lines(host->game);
    bool is_wide = !is_first && differ_widely(&features->last, &sketch);
    int flags = has_ended * FLAG_ENDED | reads_lines * FLAG_READS_LINES |
                (sketch.detail != features->last.detail) * FLAG_CHANGED |
                is_wide * FLAG_CHANGED_WIDELY | !game_needs_input(host->game) * FLAG_RUNS_ON;
    const uint32_t head[] = {(uint32_t)flags, sketch.prompt, sketch.scene,
                             game_code_hits(host->game)};
    dt_put(out, "[");
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        dt_put_comma(out);
        dt_put_uint(out, head[i]);
    }
    read_numbers(features, is_wide);
    numbers_report(features->numbers, out);
    dt_put(out, "]");

    bool wants_the_same =
        sketch.prompt == features->last.prompt && reads_lines == features->read_lines;
    features->last = sketch;
    features->read_lines = reads_lines;
    return !has_ended && (is_first || wants_the_same);
}

void offer_features(dt_server_t *server, host_t *host) {
    static features_t features; // it lasts as long as the process
    if (!host->display.ops->sketch)
        return;
    features = (features_t){.host = host, .numbers = numbers_new()};
    dt_server_offer_features(server, &(dt_feature_source_t){&features, configure, report});
}
