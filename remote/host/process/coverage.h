// The host's view of the file in which the shim logs the game's code coverage.
#ifndef PROCESS_COVERAGE_H
#define PROCESS_COVERAGE_H

#include "../../shim/coverage.h"

// Maps the file's header for as long as the host runs. Gives up if it cannot.
coverage_header_t *coverage_map_header(const char *path);

#endif
