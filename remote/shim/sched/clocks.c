#include "clocks.h"

#include "../base/caller.h"
#include "../base/macros.h"
#include "../base/real.h"
#include "../base/spans.h"
#include "../channel.h"
#include "../state/seed.h"
#include "../state/settings.h"
#include "../state/virtual_time.h"
#include "../vary/calendar.h"
#include "../vary/clock_speed.h"
#include "../vary/sites.h"
#include "../vary/variation.h"
#include "timers.h"

// The seed picks a hosted game's start from the ten years after 1 January 2020, which end well
// before a 32-bit time_t overflows. Stored failures depend on these figures.
#define FIRST_START (INT64_C(1577836800) * SECOND)
#define START_SPREAD (INT64_C(3650) * 86400 * SECOND)
#define UPTIME (1000 * SECOND) // what the monotonic clocks show at the start

// Time passes while a game computes, and a loop that spins on the clock must come to an end.
static int64_t read_virtual_time(int64_t cost) {
    if (is_timekeeper() && clock_advance_by_reading(cost))
        timers_fire();
    return clock_now();
}

static bool is_calendar(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

static bool is_cpu_clock(clockid_t clock) {
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
}

static int64_t shift_of(clockid_t clock, const void *site) {
    return is_calendar(clock) && calendar_shift() && !is_site_excluded(site) ? calendar_shift() : 0;
}

// What a hosted game's clock shows at virtual time 0.
static int64_t origin_of(clockid_t clock, const void *site) {
    if (!is_calendar(clock))
        return is_cpu_clock(clock) ? 0 : UPTIME;
    if (shift_of(clock, site))
        return calendar_shift();
    return FIRST_START + (int64_t)(seeded_word(DRAW_START_TIME) % START_SPREAD);
}

// A paced clock starts near the real one, since some calls pass a deadline to the kernel without a
// hook. It starts on a whole second, so that the fractions repeat.
static int64_t paced_origin_of(clockid_t clock) {
    static _Atomic int64_t origins[CLOCK_TAI + 1];
    if (is_cpu_clock(clock))
        return 0;
    if (!origins[clock])
        origins[clock] = (real_time(clock) / SECOND + 1) * SECOND;
    return origins[clock];
}

static bool is_paced(clockid_t clock, const void *site) {
    return setting_of(VARY_READING) != UNVARIED && clock >= 0 && clock <= CLOCK_TAI &&
           is_game_code(site);
}

bool owns_clock(clockid_t clock, const void *site) {
    return hosted() || (calendar_shift() && is_calendar(clock)) || is_paced(clock, site);
}

int64_t read_clock(clockid_t clock, const void *site) {
    if (hosted())
        return origin_of(clock, site) + read_virtual_time(reading_time(site));
    if (is_paced(clock, site))
        return paced_origin_of(clock) + shift_of(clock, site) + paced_time(reading_time(site));
    return real_time(clock) + shift_of(clock, site);
}

int64_t virtual_time_of(clockid_t clock, const struct timespec *at) {
    int64_t shown = span_of(at);
    return shown == NEVER ? NEVER : shown - origin_of(clock, NULL);
}

// ---- Deadlines: the game names a time on its clock, and the kernel waits for one on its own ----

// How far the game's clock is ahead of the kernel's.
static int64_t lead_of(clockid_t clock, const void *site) {
    if (hosted())
        return origin_of(clock, site) + clock_now() - real_time(clock);
    if (!is_paced(clock, site))
        return shift_of(clock, site);
    return paced_origin_of(clock) + shift_of(clock, site) + paced_time_as_last_read() -
           real_time(clock);
}

struct timespec real_deadline(clockid_t clock, const struct timespec *at, const void *site) {
    int64_t shown = span_of(at);
    if (!owns_clock(clock, site) || shown == NEVER)
        return *at;
    return timespec_of(max64(0, shown - lead_of(clock, site)));
}
