// The fields that the host has asked for, and the names of the variables that they may begin with.
#ifndef SHIM_INTERPRETERS_REQUEST_H
#define SHIM_INTERPRETERS_REQUEST_H

#include "../objects.h"

enum {
    LONGEST_NAME = 256
};

typedef struct {
    char text[LONGEST_REQUEST];
    bool all_globals, all_locals;
    bool names_locals; // some field has "::" in it
    bool names_any;    // some field is neither of the two that stand for all
} request_t;

void receive_request(request_t *request);

// Whether a field leads to that variable or through it.
bool is_named(const request_t *request, const char *variable);

// Returns the line of the first field whose first name `is_known` denies, from 1; or 0.
uint32_t first_unknown(const request_t *request, bool (*is_known)(const char *name, size_t size));

// Writes the three texts one after another, as far as they fit, and returns `name`.
const char *join_name(char name[LONGEST_NAME], const char *scope, const char *mark,
                      const char *variable);

#endif
