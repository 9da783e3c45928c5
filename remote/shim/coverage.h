// The file in which a game logs the code that it reaches. drivers/coverage.py creates it.
//
// A point is a source line or a basic block, and a site is an address at which one starts. The
// shim, every fork of the game and the host all map the file shared. It holds, in this order:
//
//     coverage_header_t
//     coverage_module_t   for the program, and then for each of its own libraries
//     coverage_site_t     for all modules. Those of one module are in rising order of address
//     uint32_t            for each point: the log, whose entries are points plus one, and then 0
//     uint8_t             for each point: 1 if it is in the log, or the harness knew it before
#ifndef COVERAGE_H
#define COVERAGE_H

#include <stdint.h>

#define ENV_COVERAGE "DOUBLETAKE_COVERAGE" // the file's path

typedef struct {
    _Atomic uint32_t logged; // the length of the log
    uint32_t point_count, module_count, site_count;
    int32_t waiter; // the host notes which process waits for input, and so is the game itself
} coverage_header_t;

typedef struct {
    uint32_t first_point, first_site, site_count;
    char path[4096]; // absolute, and with no links
} coverage_module_t;

typedef struct {
    uint32_t address; // as the linker gave it
    uint32_t point;   // counted from its module's first
} coverage_site_t;

#endif
