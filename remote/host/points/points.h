// A binary's coverage points, which are either its source lines or its basic blocks.
#ifndef POINTS_POINTS_H
#define POINTS_POINTS_H

#include "../../shim/coverage.h"
#include "disassembly.h"

// The points are numbered so that those of one function, and those of one file, are consecutive.
typedef struct {
    uint32_t total;
    GArray *sites;    // of coverage_site_t
    cJSON *functions; // rows of [name, file, line, first point, count of points]
    cJSON *files;     // rows of [path, the line of each point]
} points_t;

// Each adds to `points`. The first finds nothing without debug info.
void find_lines(const binary_t *binary, const listing_t *listings, points_t *points);
void find_blocks(const binary_t *binary, const listing_t *listings, points_t *points);

// Adds a function whose points are those from `first` to the latest.
static inline void add_function_row(points_t *points, const char *name, const char *file, int line,
                                    uint32_t first) {
    cJSON *row = cJSON_CreateArray();
    cJSON_AddItemToArray(row, cJSON_CreateString(name));
    cJSON_AddItemToArray(row, cJSON_CreateString(file));
    cJSON_AddItemToArray(row, cJSON_CreateNumber(line));
    cJSON_AddItemToArray(row, cJSON_CreateNumber(first));
    cJSON_AddItemToArray(row, cJSON_CreateNumber(points->total - first));
    cJSON_AddItemToArray(points->functions, row);
}

#endif
