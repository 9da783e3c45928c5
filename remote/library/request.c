#include "request.h"

#include <string.h>

enum {
    MAX_DEPTH = 16,
    MAX_VALUES = 2 * DT_MAX_LANES // bounds the tree, which takes 40 times the bytes of "0,"
};

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// cJSON cuts a string short at \u0000, and reads a malformed \u escape as that.
static bool is_character_escape(const char *digits, size_t available) {
    static const char hex[] = "0123456789abcdefABCDEF";
    if (available < 4 || memcmp(digits, "0000", 4) == 0)
        return false;
    for (int i = 0; i < 4; i++)
        if (!memchr(hex, digits[i], sizeof hex - 1))
            return false;
    return true;
}

// Moves `*at` from a string's opening quote to its closing one, or to the end of the bytes.
static bool skip_string(const char *bytes, size_t size, size_t *at, dt_error_t *error) {
    size_t i = *at + 1;
    for (; i < size && bytes[i] != '"'; i++) {
        if ((unsigned char)bytes[i] < ' ')
            return dt_fail(error, "the request has a control character at byte %zu", i);
        if (bytes[i] == '\\' && ++i < size && bytes[i] == 'u' &&
            !is_character_escape(bytes + i + 1, size - i - 1))
            return dt_fail(error, "the request has \\u0000 or a bad \\u escape at byte %zu", i - 1);
    }
    *at = i;
    return true;
}

// Refuses what cJSON would misread, or read at great cost. The grammar is left to cJSON.
static bool screen_bytes(const char *bytes, size_t size, dt_error_t *error) {
    int depth = 0;
    int values = 0;
    for (size_t i = 0; i < size; i++) {
        char c = bytes[i];
        if (c == '"' && !skip_string(bytes, size, &i, error))
            return false;
        if ((unsigned char)c < ' ' && !is_space(c))
            return dt_fail(error, "the request has a control character at byte %zu", i);
        if ((c == '[' || c == '{') && ++depth > MAX_DEPTH)
            return dt_fail(error, "the request nests more than %d deep", MAX_DEPTH);
        if (c == ',' && ++values > MAX_VALUES)
            return dt_fail(error, "the request holds more than %d values", MAX_VALUES);
        depth -= c == ']' || c == '}';
    }
    return true;
}

cJSON *dt_parse_request(const char *bytes, size_t size, dt_error_t *error) {
    static const char remedy[] = "send one JSON object, such as {\"code\":\"Up\"}";
    if (size == 0) {
        dt_fail(error, "the request is empty; %s", remedy);
        return NULL;
    }
    if (size > DT_MAX_REQUEST_BYTES) {
        dt_fail(error, "the request has %zu bytes, and the limit is 16 MiB; split it", size);
        return NULL;
    }
    if (!screen_bytes(bytes, size, error))
        return NULL;

    const char *end = bytes;
    cJSON *request = cJSON_ParseWithLengthOpts(bytes, size, &end, false);
    size_t parsed = (size_t)(end - bytes);
    while (request && parsed < size && is_space(bytes[parsed]))
        parsed++;
    if (!request || parsed < size)
        dt_fail(error, "the request is not valid JSON at byte %zu; %s", parsed, remedy);
    else if (!cJSON_IsObject(request))
        dt_fail(error, "the request is not an object; %s", remedy);
    else
        return request;
    cJSON_Delete(request);
    return NULL;
}

static bool is_among(const char *name, const char *words) {
    size_t length = strlen(name);
    while (*words) {
        size_t word = strcspn(words, " ");
        if (word == length && memcmp(words, name, length) == 0)
            return true;
        words += word + (words[word] == ' ');
    }
    return false;
}

bool dt_check_fields(const cJSON *request, const char *known, dt_error_t *error) {
    for (const cJSON *field = request->child; field; field = field->next) {
        if (!is_among(field->string, known))
            return dt_fail(error, "unknown field '%.60s'; this request takes: %s", field->string,
                           known);
        if (cJSON_GetObjectItemCaseSensitive(request, field->string) != field)
            return dt_fail(error, "the field '%s' is given twice", field->string);
    }
    return true;
}

bool dt_require(const cJSON *request, const char *name, dt_error_t *error) {
    return cJSON_GetObjectItemCaseSensitive(request, name) ||
           dt_fail(error, "the request lacks the field '%s'", name);
}

bool dt_get_bool(const cJSON *request, const char *name, bool *value, dt_error_t *error) {
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(request, name);
    if (!field)
        return true;
    if (!cJSON_IsBool(field))
        return dt_fail(error, "'%s' must be true or false", name);
    *value = cJSON_IsTrue(field);
    return true;
}

bool dt_get_int(const cJSON *request, const char *name, int least, int most, int *value,
                dt_error_t *error) {
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(request, name);
    if (!field)
        return true;
    if (!cJSON_IsNumber(field) || field->valuedouble < least || field->valuedouble > most ||
        field->valuedouble != field->valueint)
        return dt_fail(error, "'%s' must be a whole number from %d to %d", name, least, most);
    *value = field->valueint;
    return true;
}

bool dt_get_text(const cJSON *request, const char *name, const char **value, dt_error_t *error) {
    const cJSON *field = cJSON_GetObjectItemCaseSensitive(request, name);
    if (!field)
        return true;
    if (!cJSON_IsString(field) || !*field->valuestring)
        return dt_fail(error, "'%s' must be a string, and not empty", name);
    *value = field->valuestring;
    return true;
}
