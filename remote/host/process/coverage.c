#include "coverage.h"

#include "../support.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

coverage_header_t *coverage_map_header(const char *path) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        give_up("cannot open the coverage file %s: %s", path, strerror(errno));
    if (lseek(file, 0, SEEK_END) < (off_t)sizeof(coverage_header_t))
        give_up("%s is not a coverage file; only the harness can make one", path);
    coverage_header_t *header =
        mmap(NULL, sizeof *header, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    must(header == MAP_FAILED ? -1 : 0, "map the coverage file");
    close(file);
    return header;
}
