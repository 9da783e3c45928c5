// Growable bytes, and JSON written straight into them: a tree of nodes would cost more than a turn.
#ifndef DT_BUFFER_H
#define DT_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// All zeros is an empty buffer. Running out of memory sets `failed` and drops the write, so that
// a writer checks once, at the end.
typedef struct {
    char *bytes;
    size_t size, capacity;
    bool failed;
} dt_buffer_t;

enum {
    DT_GLYPH_BYTES = 4 // the most that dt_encode_glyph writes
};

bool dt_buffer_grow(dt_buffer_t *buffer, size_t extra);
void dt_buffer_free(dt_buffer_t *buffer);
const char *dt_buffer_text(dt_buffer_t *buffer); // ended by a NUL; NULL if it has failed

static inline void dt_buffer_clear(dt_buffer_t *buffer) {
    buffer->size = 0;
    buffer->failed = false;
}

// Where to write up to `extra` more bytes, or NULL. The writer then updates `size`.
static inline char *dt_buffer_reserve(dt_buffer_t *buffer, size_t extra) {
    if (buffer->capacity - buffer->size <= extra && !dt_buffer_grow(buffer, extra))
        return NULL;
    return buffer->bytes + buffer->size;
}

static inline void dt_put_bytes(dt_buffer_t *out, const void *bytes, size_t size) {
    char *end = dt_buffer_reserve(out, size);
    if (end && size) {
        memcpy(end, bytes, size);
        out->size += size;
    }
}

static inline void dt_put(dt_buffer_t *out, const char *text) {
    dt_put_bytes(out, text, strlen(text));
}

// A comma, unless this is the first entry of an object or a list.
static inline void dt_put_comma(dt_buffer_t *out) {
    if (out->size && out->bytes[out->size - 1] != '{' && out->bytes[out->size - 1] != '[')
        dt_put(out, ",");
}

void dt_put_buffer(dt_buffer_t *out, const dt_buffer_t *part);
void dt_put_name(dt_buffer_t *out, const char *name); // a comma if needed, then "name":
void dt_put_string(dt_buffer_t *out, const char *text);
void dt_put_int(dt_buffer_t *out, int64_t value);
void dt_put_uint(dt_buffer_t *out, uint64_t value);
void dt_put_real(dt_buffer_t *out, long double value, int digits); // the same in every locale
void dt_put_glyphs(dt_buffer_t *out, const uint32_t *glyphs, size_t count); // as one string

// Reads one character of UTF-8 and moves past it. A stray byte is read as Latin-1.
uint32_t dt_decode_glyph(const char **text);

char *dt_encode_rare_glyph(char *at, uint32_t glyph);

// Writes a cell's glyph as it must appear inside a JSON string, and returns the end.
static inline char *dt_encode_glyph(char *at, uint32_t glyph) {
    if (glyph < ' ' || glyph > '~' || glyph == '"' || glyph == '\\')
        return dt_encode_rare_glyph(at, glyph);
    *at = (char)glyph;
    return at + 1;
}

#endif
