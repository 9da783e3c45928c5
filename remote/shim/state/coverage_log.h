// The shim's view of the file that ../coverage.h describes.
#ifndef SHIM_STATE_COVERAGE_LOG_H
#define SHIM_STATE_COVERAGE_LOG_H

#include "../coverage.h"

#include <stdbool.h>

typedef struct {
    coverage_header_t *header;
    const coverage_module_t *modules;
    const coverage_site_t *sites;
    _Atomic uint32_t *entries;
    _Atomic uint8_t *reached;
} coverage_log_t;

// Returns false unless coverage was asked for, and this process runs the program that it is for.
bool open_coverage_log(coverage_log_t *log);

// Appends the point unless it has been reached before. A signal handler may call it.
void log_point(const coverage_log_t *log, uint32_t point);

#endif
