// A game's other threads. They sleep on the virtual clock, and get all the real time that they
// need before it moves. The order in which they run is the kernel's, or that of turns.c.
#include "vary.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <unistd.h>

#define SLEEPER_PATIENCE (100 * MILLISECOND)

enum {
    MAX_SLEEPERS = 64,
    SETTLE_TRIES = 2000, // a thread that spins never settles
    BUSY_PATIENCES = 100 // that a sleeper grants while another thread computes
};

static struct {
    _Atomic int64_t until; // 0 while the place is free
    sem_t bell;
} sleepers[MAX_SLEEPERS];

static PER_THREAD char this_thread;
static char *_Atomic timekeeper;

__attribute__((constructor)) void take_over_time(void) {
    timekeeper = &this_thread;
}

bool keeps_time(void) {
    return !timekeeper || timekeeper == &this_thread;
}

bool has_threads(void) {
    struct stat tasks; // the folder has two links, and one for each thread
    return !__libc_single_threaded && stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3;
}

bool is_thread_running(pid_t thread) {
    char text[64]; // the state follows an id, and a name of up to 16 bytes
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : NEXT(read)(file, text, sizeof text);
    close(file);
    const char *name_end = size > 0 ? memrchr(text, ')', (size_t)size) : NULL;
    return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

static int running_threads(void) {
    _Alignas(struct dirent64) char entries[4096];
    int tasks = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int count = threads_giving_way();
    for (ssize_t size; (size = getdents64(tasks, entries, sizeof entries)) > 0;) {
        const struct dirent64 *entry = NULL;
        for (ssize_t at = 0; at < size; at += entry->d_reclen) {
            entry = (const struct dirent64 *)&entries[at];
            pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            count += thread && is_thread_running(thread);
        }
    }
    close(tasks);
    return count;
}

bool let_threads_settle(void) {
    // Twice in a row, since one that is not yet counted may wake one that was, and fall asleep.
    for (int tries = 0, calm = 0; calm < 2 && has_threads(); tries++) {
        if (tries == SETTLE_TRIES)
            return false;
        calm = running_threads() > 1 ? 0 : calm + 1;
        if (!calm)
            NEXT(usleep)(20);
    }
    return true;
}

int64_t sleepers_next(void) {
    int64_t next = NEVER;
    for (int i = 0; i < MAX_SLEEPERS && !__libc_single_threaded; i++)
        if (sleepers[i].until)
            next = earlier(next, sleepers[i].until);
    return next;
}

void sleepers_wake(void) {
    for (int i = 0; i < MAX_SLEEPERS && !__libc_single_threaded; i++) {
        int64_t until = sleepers[i].until;
        if (until && until <= clock_now() &&
            atomic_compare_exchange_strong(&sleepers[i].until, &until, NEVER))
            NEXT(sem_post)(&sleepers[i].bell);
    }
}

// A slow frame must not wake a sleeper, or the machine's load would move the clock. But a thread
// that spins may be waiting for it, so one that outlasts all patience gets none again.
static bool may_sleep_on(int *timeouts) {
    static atomic_bool spins;
    if (between_steps())
        return true;
    if (++*timeouts == BUSY_PATIENCES)
        spins = true;
    return !spins && running_threads() > 1;
}

static void await_bell(sem_t *bell, struct timespec limit) {
    for (int timeouts = 0; NEXT(sem_clockwait)(bell, CLOCK_MONOTONIC, &limit) < 0;) {
        if (errno == EINTR)
            continue;
        if (!may_sleep_on(&timeouts))
            return;
        NEXT(clock_gettime)(CLOCK_MONOTONIC, &limit);
        limit = timespec_of(span_of(&limit) + SLEEPER_PATIENCE);
    }
}

// The timekeeper may be waiting for this very thread, so the real time is an upper limit.
void sleep_beside(int64_t until) {
    struct timespec limit = {0};
    NEXT(clock_gettime)(CLOCK_MONOTONIC, &limit);
    limit = timespec_of(span_of(&limit) + later(0, until - clock_now()) + SLEEPER_PATIENCE);
    for (int i = 0; i < MAX_SLEEPERS; i++) {
        if (atomic_compare_exchange_strong(&sleepers[i].until, &(int64_t){0}, NEVER)) {
            sem_init(&sleepers[i].bell, 0, 0);
            sleepers[i].until = until;
            await_bell(&sleepers[i].bell, limit);
            sleepers[i].until = 0;
            clock_advance(until);
            return;
        }
    }
    NEXT(clock_nanosleep)(CLOCK_MONOTONIC, TIMER_ABSTIME, &limit, NULL);
}
