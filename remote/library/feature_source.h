// Lets the host report features for the harness's search. It is no part of the public interface.
#ifndef DT_FEATURE_SOURCE_H
#define DT_FEATURE_SOURCE_H

#include "buffer.h"
#include "doubletake.h"

#include <cjson/cJSON.h>

typedef struct {
    void *self;
    // Answers the request `features`, which says what is to be read.
    bool (*configure)(void *self, const cJSON *request, dt_error_t *error);
    // Answers the word `!` of a script with one JSON value. Returning false skips the rest of that
    // script. `is_first` says that no key or tick of the script has come before.
    bool (*report)(void *self, bool is_first, dt_buffer_t *out);
} dt_feature_source_t;

void dt_server_offer_features(dt_server_t *server, const dt_feature_source_t *source);

#endif
