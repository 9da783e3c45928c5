// The shim: a library, loaded with LD_PRELOAD, that owns time, chance and memory in a game.
//
// With no settings, every function here passes its call on. These work in any process:
//
//     DOUBLETAKE_DATE="2031-05-04 03:00:00"     the calendar starts at this local time, and runs
//     DOUBLETAKE_SHUFFLE=7                      malloc hands out addresses in a random order
//     DOUBLETAKE_ORDERLY=rising|falling|spoilt  malloc depends only on the order of its calls
//     DOUBLETAKE_MOVED=40                       and its first blocks lie far below the rest
//
// So do those of vary.h. The host adds those of channel.h. Time is then virtual, and the game runs
// step by step.
//
// The shim never allocates, so that it leaves the game's heap as it would have been.
#ifndef SHIM_H
#define SHIM_H

// We define the very functions that these would rename or wrap.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include "channel.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The function that the game would have called without us: libc's, jemalloc's or a sanitizer's.
#define NEXT(function)                                                                             \
    __extension__({                                                                                \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = find_next(#function);                                                          \
        (__typeof__(&(function)))found;                                                            \
    })

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

static inline int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// ---- settings.c --------------------------------------------------------------------------------

typedef struct {
    bool hosted;
    int channel;
    uint64_t seed;
    pid_t keeper;
    dev_t terminal;
} settings_t;

const settings_t *settings(void);
uint64_t number_in(const char *variable, uint64_t if_unset);
void *find_next(const char *name);
bool is_looking_up(void); // some thread is in find_next, and may be blocked there for a moment
bool is_sanitized(void);

static inline bool hosted(void) {
    return settings()->hosted;
}

// ---- clock.c -----------------------------------------------------------------------------------

int64_t clock_now(void);
void clock_advance(int64_t to);                                   // never backwards
int64_t clock_after(int64_t span);                                // NEVER stays NEVER
int64_t clock_moment(clockid_t clock, const struct timespec *at); // when `clock` will show `at`
int64_t real_time(clockid_t clock);
int64_t span_of(const struct timespec *span); // NULL is NEVER
int64_t span_of_timeval(const struct timeval *span);
struct timespec timespec_of(int64_t span);
struct timeval timeval_of(int64_t span);

// A time on the clock that the code at `site` sees, as one on the kernel's.
struct timespec real_deadline(clockid_t clock, const struct timespec *at, const void *site);

// ---- timers.c ----------------------------------------------------------------------------------

// What signals did to a call that was waiting. Of several, the last one here counts.
typedef enum {
    UNDISTURBED,
    RESTARTED, // a handler with SA_RESTART ran
    INTERRUPTED
} disturbance_t;

int64_t timers_next(void);
disturbance_t timers_fire(void); // those that are due
disturbance_t disturbance_by(int signal, const sigset_t *blocked);
bool is_timer(int descriptor);
void forget_timer(int descriptor);

// ---- threads.c ---------------------------------------------------------------------------------

// One thread moves virtual time: the one that waits for input, and until then the first.
bool keeps_time(void);
void take_over_time(void);
bool has_threads(void);
bool is_thread_running(pid_t thread);
bool let_threads_settle(void); // returns when all the others are asleep, or false
int64_t sleepers_next(void);
void sleepers_wake(void);
void sleep_beside(int64_t until); // for the other threads

// ---- step.c ------------------------------------------------------------------------------------

bool playing(void);          // the game has waited for input at least once
bool between_steps(void);    // the host has the word
int64_t step_deadline(void); // when the next input comes
void tell_host(news_kind_t kind, int64_t value);

// Hands over to the host, and returns when it has given the next input. `idle` says that only
// input can wake the game. `on_resume` runs before any signal that the input caused is handled.
disturbance_t end_step(bool idle, void (*on_resume)(void));

// ---- wait.c ------------------------------------------------------------------------------------

typedef struct {
    // Asks the kernel, waiting up to that many milliseconds, and returns as poll does. NULL for a
    // plain sleep.
    int (*ask)(void *context, int timeout_ms);
    void *context;
    int64_t timeout;
    bool for_input; // the player's terminal is among what it waits for
    bool restarts;  // as read does, after a handler with SA_RESTART
} wait_t;

// Waits in virtual time. Returns what `ask` did, 0 once the time is up, or -1 with EINTR.
int wait_for(const wait_t *wait);

// ---- seeds.c -----------------------------------------------------------------------------------

void *take_pinned(size_t size);        // for realloc from NULL. NULL if any address will do
size_t pinned_size(const void *block); // 0 if it is not from there

// ---- input.c, chance.c, faults.c, guard.c, snapshot.c ------------------------------------------

void hook_stdio(void);
void replace_in_stdio(void *function, void *replacement); // such as _IO_file_write
void flush_terminal(void);

typedef enum {
    DRAW_START_TIME,
    DRAW_PID,
    DRAW_ENTROPY // and all that follow
} draw_t;

uint64_t seeded(uint64_t draw);
bool owns_entropy(const void *site); // we do, for the code there. NULL if that is unknown
void fill_with_entropy(void *bytes, size_t size, const void *site);
pid_t real_pid(void);
void watch_faults(void);
void begin_play(void); // at the first wait for input. A side program ends there: see guard.c

// A flag of clone that keeps debuggers off a snapshot.
#define SNAPSHOT_MARK CLONE_UNTRACED

// Makes a frozen copy of the process, and tells the host. Returns true in each thawed one.
bool freeze_copy(void);
_Noreturn void leave(void);

#endif
