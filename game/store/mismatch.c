#include "store/mismatch.h"

#include <stdio.h>
#include <stdlib.h>

#include "store/json.h"
#include "store/parse.h"

enum {
    CLEAR_DIFFERENCES_MAX = 12,
};

// Nearly every checkpoint is byte for byte what we would write, and needs no parser.
static bool is_same_text(replay_line_t line, const checkpoint_t *actual, const sim_t *sim) {
    char ours[CHECKPOINT_JSON_MAX];
    size_t shared = checkpoint_json(actual, ours) - 1; // full ones go on before the closing brace
    if (line.length <= shared || memcmp(line.text, ours, shared) != 0) {
        return false;
    }
    if (line.length == shared + 1) {
        return line.text[shared] == '}';
    }
    text_t rest = {0};
    json_add_clear_values(&rest, sim);
    text_add(&rest, "}");
    bool same = line.length == shared + rest.length &&
                memcmp(line.text + shared, rest.bytes, rest.length) == 0;
    free(rest.bytes);
    return same;
}

static bool read_int32(const cJSON *json, int32_t *value) {
    int64_t wide = 0;
    bool read = parse_integer(json, INT32_MIN, INT32_MAX, &wide);
    *value = (int32_t)wide;
    return read;
}

// Returns what is wrong with the line, or NULL.
static const char *read_checkpoint(const cJSON *json, checkpoint_t *checkpoint) {
    const cJSON *player = parse_member(json, "player");
    int64_t step = 0;
    if (!json) {
        return "not a JSON object";
    }
    if (!parse_integer(parse_member(json, "step"), 0, UINT32_MAX, &step)) {
        return "step: expected a whole number";
    }
    checkpoint->step = (uint32_t)step;
    if (!read_int32(parse_member(json, "turn"), &checkpoint->turn)) {
        return "turn: expected a whole number";
    }
    if (!cJSON_IsArray(player) || cJSON_GetArraySize(player) != 2 ||
        !read_int32(player->child, &checkpoint->player.x) ||
        !read_int32(player->child->next, &checkpoint->player.y)) {
        return "player: expected [x,y]";
    }
    if (!read_int32(parse_member(json, "chunks"), &checkpoint->chunks)) {
        return "chunks: expected a whole number";
    }
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        const char *digest = cJSON_GetStringValue(
            parse_member(parse_member(json, "digest"), section_names[section]));
        if (!digest || !text_to_hex(digest, &checkpoint->digest[section]) || digest[8]) {
            return "digest: expected 8 hex digits for each of rng, player, creatures and world";
        }
    }
    return NULL;
}

typedef struct {
    text_t lines;
    int count;
} differences_t;

static void compare_value(differences_t *found, const char *name, const cJSON *expected,
                          const cJSON *actual) {
    if (cJSON_Compare(actual, expected, true) || ++found->count > CLEAR_DIFFERENCES_MAX) {
        return;
    }
    char *theirs = cJSON_PrintUnformatted(expected);
    char *ours = cJSON_PrintUnformatted(actual);
    char line[200];
    snprintf(line, sizeof line, "%s: expected %.50s, actual %.50s", name, theirs ? theirs : "none",
             ours ? ours : "none");
    text_make_printable(line);
    text_printf(&found->lines, "%s\n", line);
    cJSON_free(theirs);
    cJSON_free(ours);
}

// Compares the members of one section's object in clear. True if any differ.
static bool compare_section(differences_t *found, section_t section, const cJSON *expected_state,
                            const cJSON *actual_state) {
    const char *format = section == SECTION_PLAYER ? "player.%.40s" : "creatures[%.40s]";
    const cJSON *expected = parse_member(expected_state, section_names[section]);
    const cJSON *actual = parse_member(actual_state, section_names[section]);
    int before = found->count;
    char name[64];
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, actual) {
        snprintf(name, sizeof name, format, member->string);
        compare_value(found, name, parse_member(expected, member->string), member);
    }
    cJSON_ArrayForEach (member, expected) {
        if (member->string && !parse_member(actual, member->string)) {
            snprintf(name, sizeof name, format, member->string);
            compare_value(found, name, member, NULL);
        }
    }
    return found->count > before;
}

static void compare_clear_values(mismatch_t *mismatch, const cJSON *expected, const sim_t *sim) {
    text_t values = {0};
    json_add_clear_values(&values, sim);
    cJSON *actual = cJSON_Parse(strchr(values.bytes, '{'));
    free(values.bytes);

    differences_t found = {0};
    mismatch->differs[SECTION_PLAYER] |= compare_section(&found, SECTION_PLAYER, expected, actual);
    mismatch->differs[SECTION_CREATURES] |=
        compare_section(&found, SECTION_CREATURES, expected, actual);
    if (found.count > CLEAR_DIFFERENCES_MAX) {
        text_printf(&found.lines, "and %d more values\n", found.count - CLEAR_DIFFERENCES_MAX);
    }
    mismatch->clear_differences = found.lines.bytes;
    cJSON_Delete(actual);
}

static bool compare(mismatch_t *mismatch, const cJSON *clear_values, const sim_t *sim) {
    const checkpoint_t *expected = &mismatch->expected;
    const checkpoint_t *actual = &mismatch->actual;
    mismatch->differs[SECTION_PLAYER] =
        expected->turn != actual->turn || !point_equal(expected->player, actual->player);
    mismatch->differs[SECTION_WORLD] = expected->chunks != actual->chunks;
    if (clear_values) {
        compare_clear_values(mismatch, clear_values, sim);
    }
    bool any = expected->step != actual->step;
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        mismatch->differs[section] |= expected->digest[section] != actual->digest[section];
        any |= mismatch->differs[section];
    }
    return any;
}

status_t mismatch_find(const replay_t *replay, uint32_t step, const sim_t *sim,
                       mismatch_t *mismatch, problem_t *problem) {
    replay_line_t line = replay->steps[step].checkpoint;
    if (!line.text) {
        return STATUS_OK;
    }
    *mismatch = (mismatch_t){.actual = sim_checkpoint(sim, step)};
    if (is_same_text(line, &mismatch->actual, sim)) {
        return STATUS_OK;
    }
    size_t offset = 0;
    cJSON *json = parse_object(line.text, line.length, &offset);
    const char *fault = read_checkpoint(json, &mismatch->expected);
    status_t status = STATUS_UNREADABLE;
    if (fault) {
        problem_set(problem, status, "%s:%u: %s. Correct or remove the line.", replay->path,
                    line.number, fault);
    } else if (compare(mismatch, parse_member(json, "state"), sim)) {
        status = STATUS_DESYNC;
    } else {
        status = STATUS_OK;
        mismatch_free(mismatch);
    }
    cJSON_Delete(json);
    return status;
}

void mismatch_free(mismatch_t *mismatch) {
    free(mismatch->clear_differences);
    *mismatch = (mismatch_t){0};
}

static void describe_number(text_t *text, const char *name, int64_t expected, int64_t actual) {
    if (expected != actual) {
        text_printf(text, "%s: expected %lld, actual %lld\n", name, (long long)expected,
                    (long long)actual);
    }
}

char *mismatch_describe(const mismatch_t *mismatch) {
    const checkpoint_t *expected = &mismatch->expected;
    const checkpoint_t *actual = &mismatch->actual;
    text_t text = {0};
    describe_number(&text, "step", expected->step, actual->step);
    describe_number(&text, "turn", expected->turn, actual->turn);
    if (!point_equal(expected->player, actual->player)) {
        text_printf(&text, "player: expected [%d,%d], actual [%d,%d]\n", expected->player.x,
                    expected->player.y, actual->player.x, actual->player.y);
    }
    describe_number(&text, "chunks", expected->chunks, actual->chunks);
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        if (expected->digest[section] != actual->digest[section]) {
            text_printf(&text, "digest.%s: expected %08x, actual %08x\n", section_names[section],
                        expected->digest[section], actual->digest[section]);
        }
    }
    text_add(&text, mismatch->clear_differences ? mismatch->clear_differences : "");
    return text.bytes;
}
