#include "fields.h"

#include <math.h>

enum {
    MAX_DEPTH = 64,
    DOUBLE_DIGITS = 17
};

// Larger integers are dumped as strings, because JSON parsers round them.
static const int64_t exact_limit = INT64_C(1) << 53;

typedef struct {
    bool given;
    int64_t value;
} optional_t;

struct dt_fields {
    dt_buffer_t *out; // the dump's members, or else the digest's
    bool dumping;
    int depth;
    bool is_list[MAX_DEPTH + 1]; // for each open level; level 0 is the state itself
    uint64_t hash;               // of the open section
    dt_buffer_t sections;        // the hash of each top-level name so far
    optional_t step, turn, x, y, scene;
    bool failed;
    dt_error_t *error;
};

static void fail(dt_fields_t *fields, const char *name, const char *problem) {
    if (!fields->failed)
        dt_fail(fields->error, "the game's fields are wrong: %s %s", name, problem);
    fields->failed = true;
}

// Each round is a bijection, so a change to one word always changes the section's digest.
static void mix(dt_fields_t *fields, uint64_t word) {
    uint64_t hash = (fields->hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    fields->hash = (hash ^ hash >> 32) + 1;
}

static void mix_bytes(dt_fields_t *fields, const void *bytes, size_t size) {
    mix(fields, size);
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = start; i < size && i < start + 8; i++)
            word = word << 8 | ((const unsigned char *)bytes)[i];
        mix(fields, word);
    }
}

static void put_in_hex(dt_buffer_t *out, const unsigned char *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    dt_put(out, "\"");
    for (size_t i = 0; i < size; i++)
        dt_put_bytes(out, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
    dt_put(out, "\"");
}

// A repeated name would hide its first section from whoever parses the checkpoint.
static void begin_section(dt_fields_t *fields, const char *name) {
    fields->hash = 0;
    mix_bytes(fields, name, strlen(name));
    const uint64_t *seen = (const uint64_t *)fields->sections.bytes;
    for (size_t i = 0; i < fields->sections.size / sizeof *seen; i++)
        if (seen[i] == fields->hash)
            fail(fields, name, "is named twice at the top level; put repeated things in a list");
    dt_put_bytes(&fields->sections, &fields->hash, sizeof fields->hash);
}

// Returns whether the caller is to write the value out, rather than hash it.
static bool begin_field(dt_fields_t *fields, const char *name) {
    if (fields->is_list[fields->depth]) {
        if (fields->dumping)
            dt_put_comma(fields->out);
        return fields->dumping;
    }
    if (!name) {
        name = "a field";
        fail(fields, name, "outside a list has no name");
    }
    if (fields->depth == 0)
        begin_section(fields, name);
    else if (!fields->dumping)
        mix_bytes(fields, name, strlen(name));
    if (fields->dumping || fields->depth == 0)
        dt_put_name(fields->out, name);
    return fields->dumping;
}

static void end_field(dt_fields_t *fields) {
    if (fields->dumping || fields->depth > 0)
        return;
    unsigned char digest[8];
    for (size_t i = 0; i < sizeof digest; i++)
        digest[i] = (unsigned char)(fields->hash >> 8 * i);
    put_in_hex(fields->out, digest, sizeof digest);
}

void dt_int(dt_fields_t *fields, const char *name, int64_t value) {
    if (begin_field(fields, name)) {
        const char *quote = value > exact_limit || value < -exact_limit ? "\"" : "";
        dt_put(fields->out, quote);
        dt_put_int(fields->out, value);
        dt_put(fields->out, quote);
    } else {
        mix(fields, (uint64_t)value);
    }
    end_field(fields);
}

void dt_uint(dt_fields_t *fields, const char *name, uint64_t value) {
    if (!fields->dumping || value <= INT64_MAX) {
        dt_int(fields, name, (int64_t)value);
    } else if (begin_field(fields, name)) {
        dt_put(fields->out, "\"");
        dt_put_uint(fields->out, value);
        dt_put(fields->out, "\"");
    }
}

void dt_real(dt_fields_t *fields, const char *name, double value) {
    // JSON has no such numbers, and processors disagree on the bits of a NaN.
    if (!isfinite(value)) {
        const char *infinity = value < 0 ? "-inf" : "inf";
        dt_text(fields, name, isnan(value) ? "nan" : infinity);
        return;
    }
    if (begin_field(fields, name)) {
        dt_put_real(fields->out, value, DOUBLE_DIGITS);
    } else {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        mix(fields, bits);
    }
    end_field(fields);
}

void dt_text(dt_fields_t *fields, const char *name, const char *text) {
    if (begin_field(fields, name)) {
        if (text)
            dt_put_string(fields->out, text);
        else
            dt_put(fields->out, "null");
    } else {
        mix_bytes(fields, text, text ? strlen(text) + 1 : 0);
    }
    end_field(fields);
}

void dt_bytes(dt_fields_t *fields, const char *name, const void *bytes, size_t size) {
    if (begin_field(fields, name))
        put_in_hex(fields->out, bytes, size);
    else
        mix_bytes(fields, bytes, size);
    end_field(fields);
}

static void put_bracket(dt_fields_t *fields, const char *bracket) {
    if (fields->dumping)
        dt_put(fields->out, bracket);
    else // in the top byte, where it does not pass for a small number
        mix(fields, (uint64_t)*bracket << 56);
}

static void open_level(dt_fields_t *fields, const char *name, bool is_list) {
    if (fields->depth == MAX_DEPTH) {
        fail(fields, "groups and lists", "nest more than 64 deep");
        return;
    }
    begin_field(fields, name);
    put_bracket(fields, is_list ? "[" : "{");
    fields->is_list[++fields->depth] = is_list;
}

void dt_group(dt_fields_t *fields, const char *name) {
    open_level(fields, name, false);
}

void dt_list(dt_fields_t *fields, const char *name) {
    open_level(fields, name, true);
}

void dt_end(dt_fields_t *fields) {
    if (fields->depth == 0) {
        fail(fields, "dt_end", "was called with no group or list open");
        return;
    }
    put_bracket(fields, fields->is_list[fields->depth--] ? "]" : "}");
    end_field(fields);
}

bool dt_is_dump(const dt_fields_t *fields) {
    return fields->dumping;
}

void dt_step(dt_fields_t *fields, int64_t step) {
    fields->step = (optional_t){true, step};
}

void dt_turn(dt_fields_t *fields, int64_t turn) {
    fields->turn = (optional_t){true, turn};
}

void dt_player(dt_fields_t *fields, int64_t x, int64_t y) {
    fields->x = (optional_t){true, x};
    fields->y = (optional_t){true, y};
}

void dt_scene(dt_fields_t *fields, uint32_t scene) {
    fields->scene = (optional_t){true, scene};
}

static bool walk(dt_fields_t *fields, dt_fields_fn *list_fields, void *game) {
    dt_put(fields->out, "{");
    list_fields(game, fields);
    dt_put(fields->out, "}");
    if (fields->depth > 0)
        fail(fields, "a group or list", "lacks its dt_end");
    dt_buffer_free(&fields->sections);
    return !fields->failed;
}

static void put_optional(dt_buffer_t *out, const char *before, optional_t number,
                         const char *after) {
    if (number.given) {
        dt_put(out, before);
        dt_put_int(out, number.value);
        dt_put(out, after);
    }
}

bool dt_put_checkpoint(dt_buffer_t *out, dt_fields_fn *list_fields, void *game, int64_t *step,
                       dt_error_t *error) {
    dt_buffer_t digest = {0};
    dt_fields_t fields = {.out = &digest, .error = error};
    bool walked = walk(&fields, list_fields, game);
    dt_put(out, "{");
    put_optional(out, "\"step\":", fields.step, ",");
    put_optional(out, "\"turn\":", fields.turn, ",");
    put_optional(out, "\"player\":[", fields.x, ",");
    put_optional(out, "", fields.y, "],");
    put_optional(out, "\"scene\":", fields.scene, ",");
    dt_put(out, "\"digest\":");
    dt_put_buffer(out, &digest);
    dt_put(out, "}");
    dt_buffer_free(&digest);
    if (step && fields.step.given)
        *step = fields.step.value;
    return walked;
}

bool dt_put_dump(dt_buffer_t *out, dt_fields_fn *list_fields, void *game, dt_error_t *error) {
    dt_fields_t fields = {.out = out, .dumping = true, .error = error};
    return walk(&fields, list_fields, game);
}

char *dt_checkpoint(dt_fields_fn *list_fields, void *game) {
    dt_buffer_t line = {0};
    if (!dt_put_checkpoint(&line, list_fields, game, NULL, NULL) || !dt_buffer_text(&line))
        dt_buffer_free(&line);
    return line.bytes;
}
