// Varying only some of a game's calls, so that bisection can find the one that a failure needs.
//
//     DOUBLETAKE_SITES=N    only the calls whose site has a number below N are varied
//     DOUBLETAKE_TRAP=N     those with that number stop in the debugger
//
// A site is a few frames of the stack, since many games ask for memory or the time in one place.
#include "vary.h"

#include <execinfo.h>
#include <locale.h>
#include <signal.h>

enum {
    SITE_FRAMES = 8, // some are our own
    SITE_COUNT = 1 << 16,
    PAGE_BYTES = 4096 // the place in a page stays the same wherever a program is loaded
};

static uint64_t varied_sites = SITE_COUNT, trapped_site = SITE_COUNT;
static bool is_bisecting;

__attribute__((constructor)) static void read_sites(void) {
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

bool is_spared(const void *site) {
    if (!is_bisecting || !is_games(site))
        return false;
    uint64_t number = site_number();
    if (number == trapped_site)
        raise(SIGTRAP);
    return number >= varied_sites;
}

// ---- The locale and the time zone are varied by glibc's own variables, and only spared here ----

EXPORT char *setlocale(int category, const char *locale) {
    return NEXT(setlocale)(category, locale && !*locale && is_spared(CALLER) ? "C" : locale);
}

EXPORT struct tm *localtime(const time_t *timer) {
    return is_spared(CALLER) ? gmtime(timer) : NEXT(localtime)(timer);
}

EXPORT struct tm *localtime_r(const time_t *restrict timer, struct tm *restrict tp) {
    return is_spared(CALLER) ? gmtime_r(timer, tp) : NEXT(localtime_r)(timer, tp);
}
