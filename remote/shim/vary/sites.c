#include "sites.h"

#include "../base/caller.h"
#include "../base/environment.h"
#include "../base/random.h"

#include <execinfo.h>
#include <signal.h>
#include <stdint.h>

enum {
    // The shim's own frames are among these, so a deeper chain of calls inside the shim leaves
    // fewer of the game's to tell its sites apart.
    SITE_FRAMES = 8,
    SITE_COUNT = 1 << 16, // as in the harness's diagnosis/blame/reads.py
    PAGE_BYTES = 4096     // the place in a page stays the same wherever a program is loaded
};

static uint64_t varied_sites = SITE_COUNT, trapped_site = SITE_COUNT;
static bool is_bisecting;

void read_site_settings(void) {
    varied_sites = number_in("DOUBLETAKE_SITES", UINT64_MAX);
    trapped_site = number_in("DOUBLETAKE_TRAP", SITE_COUNT);
    if (varied_sites != UINT64_MAX) {
        backtrace(&(void *){NULL}, 1); // the first call loads the unwinder, and allocates
        is_bisecting = true;
    }
}

static uint64_t site_number(void) {
    void *frames[SITE_FRAMES];
    uint64_t hash = 0;
    for (int i = backtrace(frames, SITE_FRAMES); i-- > 0;)
        hash = random_word(hash, (uintptr_t)frames[i] % PAGE_BYTES);
    return hash % SITE_COUNT;
}

bool is_site_excluded(const void *site) {
    if (!is_bisecting || !is_game_code(site))
        return false;
    uint64_t number = site_number();
    if (number == trapped_site)
        raise(SIGTRAP);
    return number >= varied_sites;
}
