// Turns untrusted bytes into a JSON object, and checks its fields.
#ifndef DT_REQUEST_H
#define DT_REQUEST_H

#include "doubletake.h"

#include <cjson/cJSON.h>

enum {
    DT_MAX_REQUEST_BYTES = 16 << 20
};

// The caller deletes the object. NULL if the bytes are anything but one JSON object.
cJSON *dt_parse_request(const char *bytes, size_t size, dt_error_t *error);

// Refuses a repeated field, or one that is not among the words of `known`: a misspelt field must
// not pass for its default.
bool dt_check_fields(const cJSON *request, const char *known, dt_error_t *error);

bool dt_require(const cJSON *request, const char *name, dt_error_t *error);

// These leave `*value` as it is if the field is absent.
bool dt_get_bool(const cJSON *request, const char *name, bool *value, dt_error_t *error);
bool dt_get_int(const cJSON *request, const char *name, int least, int most, int *value,
                dt_error_t *error);
bool dt_get_text(const cJSON *request, const char *name, const char **value, dt_error_t *error);

#endif
