#include "store/replay.h"

#include "sim/memory.h"
#include "store/file.h"
#include "store/guard.h"
#include "store/parse.h"
#include "store/save.h"

typedef struct {
    replay_t *replay;
    int32_t capacity; // of its steps; 0 until the header has been read
    problem_t *problem;
} reader_t;

static bool refuse(const reader_t *reader, replay_line_t line, const char *cause) {
    return problem_set(reader->problem, STATUS_UNREADABLE, "%s:%u: %s", reader->replay->path,
                       line.number, cause);
}

static bool starts_with(replay_line_t line, const char *prefix) {
    return line.length >= strlen(prefix) && memcmp(line.text, prefix, strlen(prefix)) == 0;
}

static bool read_versions(const reader_t *reader, replay_line_t line, const cJSON *header) {
    const char *path = reader->replay->path;
    int64_t version = 0;
    int64_t rules = 0;
    const cJSON *format = parse_member(header, "format");
    if ((format && parse_name(format, (const char *[]){REPLAY_FORMAT, NULL}) != 0) ||
        (!format && !parse_member(header, "rules")) ||
        !parse_integer(parse_member(header, "version"), 1, INT32_MAX, &version)) {
        return refuse(reader, line,
                      "not a comedown replay: its first line is no header with a \"version\" and "
                      "\"rules\". Check the path.");
    }
    if (version > REPLAY_VERSION) {
        return problem_set(reader->problem, STATUS_INCOMPATIBLE,
                           "%s:%u: this replay has version %d, but this build reads up to %d. Open "
                           "it in a newer comedown.",
                           path, line.number, (int)version, REPLAY_VERSION);
    }
    if (!parse_integer(parse_member(header, "rules"), 0, INT32_MAX, &rules)) {
        return refuse(reader, line, "rules: expected a whole number.");
    }
    if (rules != RULES_VERSION) {
        return problem_set(reader->problem, STATUS_INCOMPATIBLE,
                           "%s:%u: recorded with rules v%d, but this build has v%d. Replay it on a "
                           "v%d build, or record it again.",
                           path, line.number, (int)rules, RULES_VERSION, (int)rules);
    }
    return true;
}

static bool read_header(reader_t *reader, replay_line_t line, const cJSON *header) {
    replay_t *replay = reader->replay;
    if (!read_versions(reader, line, header)) {
        return false;
    }
    const char *seed = cJSON_GetStringValue(parse_member(header, "seed"));
    if (!seed || !text_to_bits(seed, &replay->seed)) {
        return refuse(reader, line,
                      "seed: expected a string of digits, from \"0\" to \"18446744073709551615\".");
    }
    const cJSON *cheats = parse_member(header, "cheats");
    const cJSON *invincible = parse_member(cheats, "invincible");
    if (cheats &&
        (!cJSON_IsObject(cheats) || cJSON_GetArraySize(cheats) != cJSON_IsBool(invincible))) {
        return refuse(reader, line,
                      "cheats: expected {\"invincible\":true} or {\"invincible\":false}.");
    }
    replay->invincible = cJSON_IsTrue(invincible);
    replay->steps = memory_grow(NULL, 0, &reader->capacity, sizeof *replay->steps);
    replay->steps[0] = (replay_step_t){.line = line};
    return true;
}

static bool add_step(reader_t *reader, replay_step_t step) {
    replay_t *replay = reader->replay;
    replay->last_step++;
    replay->steps =
        memory_grow(replay->steps, (int32_t)replay->last_step, &reader->capacity, sizeof step);
    replay->steps[replay->last_step] = step;
    return true;
}

static bool add_checkpoint(reader_t *reader, replay_line_t line) {
    replay_step_t *step = &reader->replay->steps[reader->replay->last_step];
    if (step->checkpoint.text) {
        return refuse(reader, line, "a second checkpoint for one step. Is a command missing?");
    }
    step->checkpoint = line;
    return true;
}

static bool read_entry(reader_t *reader, replay_line_t line, const cJSON *entry) {
    const cJSON *name = parse_member(entry, "command");
    int command = parse_name(name, command_names);
    if (command >= 0) {
        return add_step(reader, (replay_step_t){.command = (command_t)command, .line = line});
    }
    if (name) {
        return refuse(reader, line,
                      "command: expected a direction such as \"north\" or \"southwest\", \"eat\", "
                      "\"use-dose\", \"use-cardinal-dose\", \"use-diagonal-dose\", "
                      "\"use-strong-dose\" or \"new-game\".");
    }
    if (parse_member(entry, "load")) {
        return add_step(reader, (replay_step_t){.is_load = true, .line = line});
    }
    if (parse_member(entry, "step")) {
        return add_checkpoint(reader, line);
    }
    return parse_member(entry, "note") ||
           refuse(reader, line, "expected a \"command\", a \"load\", a \"note\" or a checkpoint.");
}

// The command of a line that is just as the recorder writes it, or -1.
static int recorded_command(replay_line_t line) {
    static const char opening[] = "{\"command\":\"";
    if (!starts_with(line, opening) || line.length < sizeof opening + 2 ||
        memcmp(line.text + line.length - 2, "\"}", 2) != 0) {
        return -1;
    }
    const char *name = line.text + strlen(opening);
    size_t length = line.length - strlen(opening) - 2;
    for (int command = 0; command < COMMAND_COUNT; command++) {
        if (strlen(command_names[command]) == length &&
            memcmp(command_names[command], name, length) == 0) {
            return command;
        }
    }
    return -1;
}

// A crash can only tear the last line, and leaves it with no line end.
static bool read_line(reader_t *reader, replay_line_t line, bool may_be_torn) {
    bool has_header = reader->capacity > 0;
    if (has_header && !may_be_torn) { // the recorder's own lines need no parser yet
        int command = recorded_command(line);
        if (command >= 0) {
            return add_step(reader, (replay_step_t){.command = (command_t)command, .line = line});
        }
        if (starts_with(line, "{\"step\":")) {
            return add_checkpoint(reader, line);
        }
        if (starts_with(line, "{\"load\":")) {
            return add_step(reader, (replay_step_t){.is_load = true, .line = line});
        }
    }
    size_t fault = 0;
    cJSON *json = parse_object(line.text, line.length, &fault);
    if (json) {
        bool read = has_header ? read_entry(reader, line, json) : read_header(reader, line, json);
        cJSON_Delete(json);
        return read;
    }
    if (!has_header) {
        return refuse(
            reader, line,
            line.length == 1 && line.text[0] == '{'
                ? "not a replay, which has one JSON object on each line. If it is a save, use "
                  "--load."
                : "not a comedown replay: its first line is no JSON object. Check the path.");
    }
    if (may_be_torn) {
        reader->replay->torn_line = line.number;
        return true;
    }
    return refuse(reader, line, "not a JSON object. Correct or remove the line.");
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static bool read_lines(reader_t *reader, const char *text, size_t size) {
    const char *end = text + size;
    replay_line_t line = {0};
    for (const char *start = text + parse_bom(text, size); start < end;) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        const char *stop = newline ? newline : end;
        while (stop > start && is_blank(stop[-1])) {
            stop--;
        }
        line = (replay_line_t){start, (uint32_t)(stop - start), line.number + 1};
        if (line.length > 0 && !read_line(reader, line, !newline)) {
            return false;
        }
        start = newline ? newline + 1 : end;
    }
    return reader->capacity > 0 ||
           refuse(reader, (replay_line_t){.number = 1}, "empty, so not a replay. Check the path.");
}

// Takes ownership of the text.
static replay_t *replay_from_text(const char *path, text_t text, problem_t *problem) {
    replay_t *replay = memory_zeroed(1, sizeof *replay);
    replay->path = memory_copy(path, strlen(path) + 1, 1);
    replay->text = text.bytes;
    if (!read_lines(&(reader_t){.replay = replay, .problem = problem}, text.bytes, text.length)) {
        replay_destroy(replay);
        return NULL;
    }
    return replay;
}

replay_t *replay_read(const char *path, problem_t *problem) {
    text_t text = {0};
    if (!file_read(path, &text, problem)) {
        free(text.bytes);
        return NULL;
    }
    return replay_from_text(path, text, problem);
}

replay_t *replay_parse(const char *path, const char *bytes, size_t size, problem_t *problem) {
    text_t text = {0};
    text_add_bytes(&text, bytes, size);
    return replay_from_text(path, text, problem);
}

bool replay_apply(const replay_t *replay, uint32_t step, sim_t *sim, problem_t *problem) {
    const replay_step_t *entry = &replay->steps[step];
    if (!entry->is_load) {
        guard_step(sim, entry->command);
        return true;
    }
    text_t place = {0};
    text_printf(&place, "%s:%u", replay->path, entry->line.number);
    size_t fault = 0;
    cJSON *json = parse_object(entry->line.text, entry->line.length, &fault);
    bool loaded =
        json ? save_from_json(sim, parse_member(json, "load"), &save_ladder, place.bytes, problem)
             : problem_set(problem, STATUS_UNREADABLE,
                           "%s: not a JSON object. Correct or remove the line.", place.bytes);
    cJSON_Delete(json);
    free(place.bytes);
    return loaded;
}

void replay_destroy(replay_t *replay) {
    if (replay) {
        free(replay->path);
        free(replay->steps);
        free(replay->text);
        free(replay);
    }
}
