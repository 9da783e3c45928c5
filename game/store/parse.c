#include "store/parse.h"

#include <ctype.h>
#include <string.h>

size_t parse_bom(const char *bytes, size_t length) {
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static bool names_a_character(const char *digits) {
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)digits[i])) {
            return false;
        }
    }
    return memcmp(digits, "0000", 4) != 0;
}

// cJSON would silently cut a string at a NUL, raw or escaped, and reads a malformed \u as one.
static const char *find_nul(const char *bytes, size_t length) {
    const char *end = bytes + length;
    const char *escape = memchr(bytes, '\\', length);
    for (; escape && end - escape >= 6; escape = memchr(escape, '\\', (size_t)(end - escape))) {
        if (escape[1] == 'u' && !names_a_character(escape + 2)) {
            return escape;
        }
        escape += 2; // the second byte may be a backslash too
    }
    return memchr(bytes, '\0', length);
}

cJSON *parse_object(const char *bytes, size_t length, size_t *fault) {
    const char *nul = find_nul(bytes, length);
    const char *end = nul ? nul : bytes;
    cJSON *value = nul ? NULL : cJSON_ParseWithLengthOpts(bytes, length, &end, false);
    while (value && end < bytes + length && strchr(" \t\r\n", *end)) {
        end++;
    }
    if (cJSON_IsObject(value) && end == bytes + length) {
        return value;
    }
    *fault = value && !cJSON_IsObject(value) ? 0 : (size_t)(end - bytes);
    cJSON_Delete(value);
    return NULL;
}

bool parse_integer(const cJSON *value, int64_t low, int64_t high, int64_t *integer) {
    if (!cJSON_IsNumber(value) || !(value->valuedouble >= (double)low) ||
        !(value->valuedouble <= (double)high)) {
        return false;
    }
    *integer = (int64_t)value->valuedouble;
    return (double)*integer == value->valuedouble;
}

int parse_name(const cJSON *value, const char *const *names) {
    for (int i = 0; cJSON_IsString(value) && names[i]; i++) {
        if (strcmp(value->valuestring, names[i]) == 0) {
            return i;
        }
    }
    return -1;
}
