#include "virtual_time.h"

#include "../base/macros.h"
#include "../channel.h"

enum {
    // This many readings with no wait between them count as spinning. A round figure: at a
    // microsecond each they add up to the millisecond that each further one takes.
    SPIN_READS = 1000
};

static _Atomic int64_t now;
static int reads_since_wait;

static PER_THREAD char this_thread; // its address identifies the thread
static char *_Atomic timekeeper;

int64_t clock_now(void) {
    return now;
}

int64_t clock_after(int64_t span) {
    return span == NEVER ? NEVER : now + span;
}

void clock_advance(int64_t to) {
    now = max64(now, to);
    reads_since_wait = 0;
}

bool clock_advance_by_reading(int64_t cost) {
    bool spins = ++reads_since_wait >= SPIN_READS;
    now += max64(cost, spins ? MILLISECOND : MICROSECOND);
    return spins;
}

bool is_timekeeper(void) {
    return !timekeeper || timekeeper == &this_thread;
}

void become_timekeeper(void) {
    timekeeper = &this_thread;
}
