// Strict reading of JSON, over cJSON.
#ifndef COMEDOWN_STORE_PARSE_H
#define COMEDOWN_STORE_PARSE_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

// The length of the byte order mark that starts the bytes: 3 or 0.
size_t parse_bom(const char *bytes, size_t length);

// One JSON object, with nothing but white space around it. Otherwise NULL, and in `fault` the
// offset at which it stopped making sense.
cJSON *parse_object(const char *bytes, size_t length, size_t *fault);

// True if the value is a whole number from low to high.
bool parse_integer(const cJSON *value, int64_t low, int64_t high, int64_t *integer);

// The index of a string value in a list that ends with NULL, or -1.
int parse_name(const cJSON *value, const char *const *names);

static inline cJSON *parse_member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

#endif
