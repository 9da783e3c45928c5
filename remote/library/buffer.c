#include "buffer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 256,
    LAST_CODE_POINT = 0x10FFFF,
    REPLACEMENT_CHARACTER = 0xFFFD
};

bool dt_buffer_grow(dt_buffer_t *buffer, size_t extra) {
    size_t capacity = FIRST_CAPACITY + 2 * buffer->size + extra;
    bool fits = extra < SIZE_MAX / 4 && buffer->size < SIZE_MAX / 4;
    char *bytes = fits ? realloc(buffer->bytes, capacity) : NULL;
    if (!bytes) {
        buffer->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void dt_buffer_free(dt_buffer_t *buffer) {
    free(buffer->bytes);
    *buffer = (dt_buffer_t){0};
}

const char *dt_buffer_text(dt_buffer_t *buffer) {
    char *end = dt_buffer_reserve(buffer, 1);
    if (!end || buffer->failed)
        return NULL;
    *end = '\0';
    return buffer->bytes;
}

static bool is_character(uint32_t glyph) {
    return glyph <= LAST_CODE_POINT && (glyph < 0xD800 || glyph > 0xDFFF);
}

static bool is_control(uint32_t glyph) {
    return glyph < ' ' || (glyph >= 0x7F && glyph < 0xA0);
}

uint32_t dt_decode_glyph(const char **text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return bytes[0];
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t glyph = bytes[0] & (0x3FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return bytes[0];
        glyph = glyph << 6 | (bytes[i] & 0x3FU);
    }
    if (glyph < smallest[following] || !is_character(glyph))
        return bytes[0];
    *text += following;
    return glyph;
}

char *dt_encode_rare_glyph(char *at, uint32_t glyph) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    if (is_control(glyph))
        glyph = ' ';
    else if (!is_character(glyph))
        glyph = REPLACEMENT_CHARACTER;
    else if (glyph == '"' || glyph == '\\')
        *at++ = '\\';
    int following = (glyph >= 0x80) + (glyph >= 0x800) + (glyph >= 0x10000);
    *at++ = (char)(leads[following] | glyph >> 6 * following);
    while (following--)
        *at++ = (char)(0x80 | (glyph >> 6 * following & 0x3F));
    return at;
}

void dt_put_glyphs(dt_buffer_t *out, const uint32_t *glyphs, size_t count) {
    char *at = dt_buffer_reserve(out, count * DT_GLYPH_BYTES + 2);
    if (!at)
        return;
    *at++ = '"';
    for (size_t i = 0; i < count; i++)
        at = dt_encode_glyph(at, glyphs[i]);
    *at++ = '"';
    out->size = (size_t)(at - out->bytes);
}

void dt_put_string(dt_buffer_t *out, const char *text) {
    const size_t escape_size = sizeof "\\u0000";
    char *at = dt_buffer_reserve(out, strlen(text) * escape_size + 2);
    if (!at)
        return;
    *at++ = '"';
    while (*text) {
        uint32_t glyph = dt_decode_glyph(&text);
        if (is_control(glyph))
            at += snprintf(at, escape_size, "\\u%04x", (unsigned char)glyph);
        else
            at = dt_encode_glyph(at, glyph);
    }
    *at++ = '"';
    out->size = (size_t)(at - out->bytes);
}

void dt_put_buffer(dt_buffer_t *out, const dt_buffer_t *part) {
    dt_put_bytes(out, part->bytes, part->size);
    out->failed |= part->failed;
}

void dt_put_name(dt_buffer_t *out, const char *name) {
    dt_put_comma(out);
    dt_put_string(out, name);
    dt_put(out, ":");
}

void dt_put_uint(dt_buffer_t *out, uint64_t value) {
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    dt_put_bytes(out, digits + first, sizeof digits - first);
}

void dt_put_int(dt_buffer_t *out, int64_t value) {
    if (value < 0)
        dt_put(out, "-");
    dt_put_uint(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void dt_put_real(dt_buffer_t *out, long double value, int digits) {
    char text[64];
    (void)snprintf(text, sizeof text, "%.*Lg", digits, value);
    // The locale may spell the decimal point otherwise, even with several bytes.
    size_t whole = strspn(text, "-+0123456789einfa");
    dt_put_bytes(out, text, whole);
    if (text[whole]) {
        dt_put(out, ".");
        dt_put(out, text + whole + strcspn(text + whole, "0123456789"));
    }
}
