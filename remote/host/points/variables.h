// A program's scalar global variables, as its instructions reveal them. No symbols are needed.
#ifndef POINTS_VARIABLES_H
#define POINTS_VARIABLES_H

#include "binary.h"

#include <cjson/cJSON.h>

typedef struct {
    const binary_t *binary;
    GTree *uses; // by address
} variables_t;

variables_t variables_new(const binary_t *binary);

// An instruction reads or writes `size` bytes there. Anything but a scalar in the data is ignored.
void variables_note(variables_t *variables, uint64_t address, int size, bool is_real);

// Returns rows of [offset from the first mapping, size, whether it is a float or a double].
cJSON *variables_list(variables_t *variables);

#endif
