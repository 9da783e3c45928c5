// A string that grows. Zero is a valid empty one; the owner frees `bytes`.
#ifndef COMEDOWN_STORE_TEXT_H
#define COMEDOWN_STORE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
} text_t;

// The `put` functions write into room that the caller has made, and return the end. They are for
// the lines of every step, which printf would take longer to format than the rules to play.
static inline char *put_bytes(char *out, const char *bytes, size_t length) {
    return (char *)memcpy(out, bytes, length) + length;
}

static inline char *put_string(char *out, const char *string) {
    return put_bytes(out, string, strlen(string));
}

char *put_number(char *out, int64_t number); // at most 20 bytes
char *put_hex(char *out, uint32_t bits);     // exactly 8

void text_grow(text_t *text, size_t extra);

// Makes room for `extra` more bytes and a NUL, and returns the end of the text.
static inline char *text_reserve(text_t *text, size_t extra) {
    if (text->length + extra >= text->capacity) {
        text_grow(text, extra);
    }
    return text->bytes + text->length;
}

// Takes what was put into reserved room, up to `end`.
static inline void text_commit(text_t *text, char *end) {
    *end = '\0';
    text->length = (size_t)(end - text->bytes);
}

static inline void text_add_bytes(text_t *text, const char *bytes, size_t length) {
    text_commit(text, put_bytes(text_reserve(text, length), bytes, length));
}

static inline void text_add(text_t *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

static inline void text_add_number(text_t *text, int64_t number) {
    text_commit(text, put_number(text_reserve(text, 20), number));
}

__attribute__((format(printf, 2, 3))) void text_printf(text_t *text, const char *format, ...);

// Adds a JSON string. Bytes that are not UTF-8 become U+FFFD.
void text_add_quoted(text_t *text, const char *string);

// Replaces control characters, and bytes that are not UTF-8, with '?'.
void text_make_printable(char *string);

// Reads a whole string of decimal digits.
bool text_to_bits(const char *string, uint64_t *bits);

// Reads exactly 8 hex digits from the start of a string.
bool text_to_hex(const char *string, uint32_t *bits);

#endif
