#include "store/save.h"

#include <stdlib.h>

#include "sim/invariants.h"
#include "store/file.h"
#include "store/guard.h"
#include "store/json.h"
#include "store/loader.h"
#include "store/parse.h"

#define SAVE_FORMAT "comedown-save"

text_t save_text(const sim_t *sim) {
    text_t text = {0};
    text_printf(&text, "{\n  \"format\": \"" SAVE_FORMAT "\",\n  \"version\": %d", SAVE_VERSION);
    json_add_saved_state(&text, sim);
    text_add(&text, "\n}\n");
    return text;
}

bool save_write(const sim_t *sim, const char *path, problem_t *problem) {
    guard_audit(sim);
    text_t text = save_text(sim);
    bool written = file_replace(path, &text, problem);
    free(text.bytes);
    return written;
}

bool save_from_json(sim_t *sim, cJSON *save, const ladder_t *ladder, const char *place,
                    problem_t *problem) {
    if (parse_name(parse_member(save, "format"), (const char *[]){SAVE_FORMAT, NULL}) != 0) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: format: expected \"" SAVE_FORMAT "\". Is this a comedown save?",
                           place);
    }
    if (!ladder_climb(ladder, save, place, problem)) {
        return false;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(save, "format");
    cJSON_DeleteItemFromObjectCaseSensitive(save, "version");

    sim_t fresh = {0};
    violation_t violation;
    bool loaded = loader_fill(&fresh, save, place, problem);
    if (loaded && !sim_adopt(&fresh, &violation)) {
        loaded = problem_set(problem, STATUS_UNREADABLE,
                             "%s: %s, but %s. Correct it, or load another save.", place,
                             violation.details, violation.rule);
    }
    if (loaded) {
        sim_move(sim, &fresh);
    }
    sim_free(&fresh);
    return loaded;
}

// Names the line, and the last field before the fault.
static bool report_syntax(const char *bytes, size_t length, size_t fault, const char *place,
                          problem_t *problem) {
    if (strspn(bytes, " \t\r\n") >= length) {
        return problem_set(problem, STATUS_UNREADABLE, "%s:1: empty, so not a save.", place);
    }
    if (strncmp(bytes, "{\"format\":\"comedown-replay\"", 27) == 0) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s:1: a replay, not a save. Open it without --load.", place);
    }
    int line = 1;
    size_t name = 0;
    size_t name_end = 0;
    for (size_t i = 0, quote = 0, previous = 0; i < fault; i++) {
        line += bytes[i] == '\n';
        if (bytes[i] == '"') {
            previous = quote;
            quote = i;
        } else if (bytes[i] == ':' && previous > 0 && quote == i - 1) {
            name = previous;
            name_end = i;
        }
    }
    if (name_end == 0) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s:%d: not a JSON object. Is this a comedown save?", place, line);
    }
    return problem_set(
        problem, STATUS_UNREADABLE,
        "%s:%d: the JSON is cut short or broken after the field %.*s. Correct it, or "
        "load another save.",
        place, line, (int)(name_end - name < 40 ? name_end - name : 40), bytes + name);
}

bool save_parse(sim_t *sim, const char *bytes, size_t length, const char *place,
                problem_t *problem) {
    size_t bom = parse_bom(bytes, length);
    size_t fault = 0;
    cJSON *save = parse_object(bytes + bom, length - bom, &fault);
    if (!save) {
        return report_syntax(bytes + bom, length - bom, fault, place, problem);
    }
    bool loaded = save_from_json(sim, save, &save_ladder, place, problem);
    cJSON_Delete(save);
    return loaded;
}

bool save_read(sim_t *sim, const char *path, problem_t *problem) {
    text_t text = {0};
    bool loaded =
        file_read(path, &text, problem) && save_parse(sim, text.bytes, text.length, path, problem);
    free(text.bytes);
    return loaded;
}
