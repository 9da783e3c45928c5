// Which calls are varied, and when a step begins.
#include "vary.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_SEGMENTS = 128
};

static const char *const variables[VARIATION_COUNT] = {
    [VARY_TIES] = "DOUBLETAKE_TIES",
    [VARY_LISTING] = "DOUBLETAKE_LISTING",
    [VARY_PID] = "DOUBLETAKE_PID",
    [VARY_BYTES] = "DOUBLETAKE_BYTES",
    [VARY_RAND] = "DOUBLETAKE_RAND",
    [VARY_ROUNDING] = "DOUBLETAKE_ROUNDING",
    [VARY_DENORMALS] = "DOUBLETAKE_DENORMALS",
    [VARY_CORES] = "DOUBLETAKE_CORES",
    [VARY_FIRST] = "DOUBLETAKE_FIRST",
    [VARY_STACK] = "DOUBLETAKE_STACK",
    [VARY_READING] = "DOUBLETAKE_READING",
};

// They carry our own messages or serve malloc, and call as often as the machine's load has it.
static const char *const bystanders[] = {"/libzmq",      "/libczmq",     "/libsodium",
                                         "/libjemalloc", "/libtcmalloc", "/libmimalloc"};

int64_t setting_of(variation_t kind) {
    static int64_t values[VARIATION_COUNT];
    static atomic_bool known;
    if (!known && environ) {
        for (int each = 0; each < VARIATION_COUNT; each++)
            values[each] = (int64_t)number_in(variables[each], (uint64_t)UNVARIED);
        known = true;
    }
    return known ? values[kind] : UNVARIED;
}

// ---- Whose call it is --------------------------------------------------------------------------

typedef struct {
    uintptr_t start, size;
    bool is_games;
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
            for (size_t each = 0; each < COUNT_OF(bystanders); each++)
                segment->is_games &= !strstr(library->dlpi_name, bystanders[each]);
            return true;
        }
    }
    return false;
}

bool is_games(const void *site) {
    static segment_t segments[MAX_SEGMENTS];
    static atomic_bool filled[MAX_SEGMENTS];
    static atomic_int count;
    for (int i = 0; i < MAX_SEGMENTS && filled[i]; i++)
        if ((uintptr_t)site - segments[i].start < segments[i].size)
            return segments[i].is_games;
    segment_t segment = {(uintptr_t)site, 0, true};
    if (site && dl_iterate_phdr(find_segment, &segment) && count < MAX_SEGMENTS) {
        int place = count++;
        if (place < MAX_SEGMENTS) {
            segments[place] = segment;
            filled[place] = true;
        }
    }
    return segment.is_games;
}

int64_t variation(variation_t kind, const void *site) {
    int64_t setting = setting_of(kind);
    return setting != UNVARIED && is_games(site) && !is_spared(site) ? setting : UNVARIED;
}

uint64_t random_word(uint64_t seed, uint64_t index) {
    uint64_t word = seed + index * UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

// ---- Steps -------------------------------------------------------------------------------------

void begin_step(void) {
    restart_bytes();
    restart_rand();
    restart_pace();
    stack_is_due();
}

// libdoubletake calls this, if it finds it, as it returns to a ported game.
EXPORT int doubletake_shim_step(int result) {
    begin_step();
    return fill_stack(result);
}
