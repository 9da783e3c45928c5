#include "coverage_log.h"

#include "../base/far_memory.h"
#include "../base/real.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t size_of_file(const coverage_header_t *header) {
    return sizeof *header + header->module_count * sizeof(coverage_module_t) +
           header->site_count * sizeof(coverage_site_t) +
           header->point_count * (sizeof(uint32_t) + sizeof(uint8_t));
}

// A launcher script, and every program that the game starts, gets the same environment.
static bool is_for_this_program(int file) {
    // These are static so that they leave nothing on the stack for the game to read by mistake.
    static coverage_module_t program;
    static char own[sizeof program.path];
    return pread(file, &program, sizeof program, sizeof(coverage_header_t)) == sizeof program &&
           readlink("/proc/self/exe", own, sizeof own - 1) > 0 &&
           strncmp(own, program.path, sizeof own) == 0;
}

static coverage_header_t *map_file(int file) {
    coverage_header_t header;
    struct stat status;
    if (pread(file, &header, sizeof header, 0) != sizeof header || fstat(file, &status) < 0 ||
        (size_t)status.st_size != size_of_file(&header) || !header.site_count ||
        !is_for_this_program(file))
        return NULL;
    return map_far(size_of_file(&header), file);
}

bool open_coverage_log(coverage_log_t *log) {
    const char *path = getenv(ENV_COVERAGE);
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    log->header = map_file(file);
    real_close(file);
    if (!log->header)
        return false;
    log->modules = (coverage_module_t *)&log->header[1];
    log->sites = (coverage_site_t *)&log->modules[log->header->module_count];
    log->entries = (_Atomic uint32_t *)&log->sites[log->header->site_count];
    log->reached = (_Atomic uint8_t *)&log->entries[log->header->point_count];
    return true;
}

// There is no lock, since a process may be killed at any instruction. Whoever finds the next entry
// taken finishes the other writer's work, and tries again.
void log_point(const coverage_log_t *log, uint32_t point) {
    for (;;) {
        uint32_t length = log->header->logged;
        if (log->reached[point] || length >= log->header->point_count)
            return;
        uint32_t entry = 0;
        if (atomic_compare_exchange_strong(&log->entries[length], &entry, point + 1))
            entry = point + 1;
        log->reached[entry - 1] = true;
        atomic_compare_exchange_strong(&log->header->logged, &length, length + 1);
    }
}
