#include "caller.h"

#include "macros.h"

#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

enum {
    MAX_SEGMENTS = 128 // that are cached. Further ones are looked up at every call
};

// These carry our own messages or serve malloc. How many calls they make depends on the machine's
// load, so varying those calls would make runs differ.
static const char *const service_libraries[] = {"/libzmq",      "/libczmq",     "/libsodium",
                                                "/libjemalloc", "/libtcmalloc", "/libmimalloc"};

typedef struct {
    uintptr_t start, size;
    bool is_game_code;
} segment_t;

// Given a segment that starts at an address, widens it to the one that holds the address.
static int find_segment(struct dl_phdr_info *library, size_t size, void *wanted) {
    (void)size;
    segment_t *segment = wanted;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_LOAD && segment->start - start < header->p_memsz) {
            *segment = (segment_t){start, header->p_memsz, true};
            for (size_t each = 0; each < COUNT_OF(service_libraries); each++)
                segment->is_game_code &= !strstr(library->dlpi_name, service_libraries[each]);
            return true;
        }
    }
    return false;
}

bool is_game_code(const void *site) {
    static segment_t segments[MAX_SEGMENTS];
    static atomic_bool filled[MAX_SEGMENTS];
    static atomic_int count;
    for (int i = 0; i < MAX_SEGMENTS && filled[i]; i++)
        if ((uintptr_t)site - segments[i].start < segments[i].size)
            return segments[i].is_game_code;
    segment_t segment = {(uintptr_t)site, 0, true};
    if (site && dl_iterate_phdr(find_segment, &segment) && count < MAX_SEGMENTS) {
        int place = count++;
        if (place < MAX_SEGMENTS) {
            segments[place] = segment;
            filled[place] = true;
        }
    }
    return segment.is_game_code;
}
