#include "store/parse.h"

#include <string.h>

size_t parse_bom(const char *bytes, size_t length) {
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

cJSON *parse_object(const char *bytes, size_t length, size_t *fault) {
    // cJSON would silently cut a string at a NUL, raw or escaped.
    const char *nul = memchr(bytes, '\0', length);
    nul = nul ? nul : memmem(bytes, length, "\\u0000", 6);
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
