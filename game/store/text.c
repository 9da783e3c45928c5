#include "store/text.h"

#include <stdarg.h>
#include <stdio.h>

#include "sim/memory.h"

char *put_number(char *out, int64_t number) {
    char digits[20];
    int count = 0;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[count++] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (number < 0) {
        *out++ = '-';
    }
    while (count) {
        *out++ = digits[--count];
    }
    return out;
}

char *put_hex(char *out, uint32_t bits) {
    for (int shift = 28; shift >= 0; shift -= 4) {
        *out++ = "0123456789abcdef"[bits >> shift & 15];
    }
    return out;
}

void text_grow(text_t *text, size_t extra) {
    text->capacity = (text->length + extra) / 2 * 3 + 256;
    text->bytes = memory_resize(text->bytes, text->capacity, 1);
}

void text_printf(text_t *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(text_reserve(text, length), length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
}

// The length of the character that starts a string, or 0 if that is not UTF-8.
static size_t character_length(const char *string) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return bytes[0] >= 0xc0 && code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void text_add_quoted(text_t *text, const char *string) {
    text_add(text, "\"");
    while (*string) {
        size_t length = character_length(string);
        if (length == 0) {
            text_add(text, "\\ufffd");
        } else if ((unsigned char)*string < ' ') {
            text_printf(text, "\\u%04x", *string);
        } else {
            text_add(text, *string == '"' || *string == '\\' ? "\\" : "");
            text_add_bytes(text, string, length);
        }
        string += length ? length : 1;
    }
    text_add(text, "\"");
}

void text_make_printable(char *string) {
    while (*string) {
        const unsigned char *bytes = (const unsigned char *)string;
        size_t length = character_length(string);
        if (length == 0 || bytes[0] < ' ' || bytes[0] == 0x7f ||
            (bytes[0] == 0xc2 && bytes[1] < 0xa0)) {
            *string = '?';
            length = 1;
        }
        string += length;
    }
}

bool text_to_bits(const char *string, uint64_t *bits) {
    *bits = 0;
    for (const char *digit = string; *digit; digit++) {
        if (*digit < '0' || *digit > '9' || __builtin_mul_overflow(*bits, 10, bits) ||
            __builtin_add_overflow(*bits, *digit - '0', bits)) {
            return false;
        }
    }
    return *string != '\0';
}

bool text_to_hex(const char *string, uint32_t *bits) {
    *bits = 0;
    for (int i = 0; i < 8; i++) {
        int letter = string[i] | 0x20;
        bool is_digit = string[i] >= '0' && string[i] <= '9';
        if (!is_digit && (letter < 'a' || letter > 'f')) {
            return false;
        }
        *bits = *bits << 4 | (uint32_t)(is_digit ? string[i] - '0' : letter - 'a' + 10);
    }
    return true;
}
