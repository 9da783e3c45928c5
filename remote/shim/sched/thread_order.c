#include "thread_order.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../base/tasks.h"
#include "../channel.h"
#include "../vary/stack.h"
#include "../vary/variation.h"
#include "census.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

// The longest that a thread yields, in processor time so that the machine's load does not use it
// up. It halves whenever it runs out, so all such timeouts together cost a game a quarter second.
#define FIRST_YIELD_LIMIT (128 * MILLISECOND)

enum {
    MAX_THREADS = 256,    // further ones run as they like
    NAP_MICROSECONDS = 20 // below Linux's timer slack of 50, so about the shortest sleep there is
};

// The values of DOUBLETAKE_FIRST.
typedef enum {
    OLDEST_FIRST,
    NEWEST_FIRST,
    MAIN_THEN_NEWEST // workers that were started together run backwards
} thread_order_t;

enum {
    FREE = 0,
    STARTING = -1
};

struct thread {
    task_t task;
    _Atomic uint64_t birth;
    _Atomic pid_t id; // the kernel's, or one of the two above
    atomic_bool is_yielding;
};

static thread_t threads[MAX_THREADS];
static atomic_int yielding_count;
static PER_THREAD thread_t *self;
// The threads that this one has woken may now be waiting for a mutex that it holds.
static PER_THREAD bool has_woken_others;

int count_yielding_threads(void) {
    return yielding_count;
}

// Takes a slot that is free, or whose thread is gone.
static thread_t *register_thread(pid_t id) {
    static _Atomic uint64_t births;
    for (thread_t *thread = threads; thread < threads + MAX_THREADS; thread++) {
        pid_t old = thread->id;
        bool vacant = old == FREE || (old != STARTING && tgkill(real_pid(), old, 0) < 0);
        if (vacant && atomic_compare_exchange_strong(&thread->id, &old, id)) {
            thread->birth = ++births;
            return thread;
        }
    }
    return NULL;
}

// Its flag is read on both sides of its state, since it may be just falling asleep, or waking.
static bool can_run(const thread_t *thread) {
    pid_t id = thread->id;
    return id == STARTING || thread->is_yielding || is_thread_running(id) || thread->is_yielding;
}

static bool goes_before(const thread_t *a, const thread_t *b) {
    int64_t order = setting_of(VARY_FIRST);
    bool main_is_one = a->birth == 1 || b->birth == 1;
    bool oldest_first = order == OLDEST_FIRST || (order == MAIN_THEN_NEWEST && main_is_one);
    return oldest_first ? a->birth < b->birth : a->birth > b->birth;
}

// A thread that is blocked in the shim's own dlsym looks asleep, but is about to run.
static bool must_yield(void) {
    for (const thread_t *other = threads; other < threads + MAX_THREADS && other->id; other++)
        if (goes_before(other, self) && can_run(other))
            return true;
    return is_looking_up();
}

static bool is_ordered(const void *site) {
    return self && variation(VARY_FIRST, site) != UNVARIED;
}

static void wait_to_run(void) {
    static _Atomic int64_t limit = FIRST_YIELD_LIMIT;
    int64_t since = 0;
    // Twice in a row, since one that is not yet counted may wake one that was, and fall asleep.
    for (int calm = 0; calm < 2 && limit;) {
        calm = must_yield() ? 0 : calm + 1;
        if (calm)
            continue;
        int64_t now = real_time(CLOCK_PROCESS_CPUTIME_ID);
        since = since ? since : now;
        if (now - since > limit) {
            limit = limit / 2;
            return;
        }
        NEXT(usleep)(NAP_MICROSECONDS);
    }
}

static void yield_to_others(const void *site) {
    if (!is_ordered(site))
        return;
    int before = errno;
    int cancelling = 0; // usleep is a cancellation point, and the hooked calls are not
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    self->is_yielding = true;
    yielding_count++;
    wait_to_run();
    yielding_count--;
    self->is_yielding = false;
    pthread_setcancelstate(cancelling, NULL);
    errno = before;
}

void after_waking_others(const void *site) {
    has_woken_others = is_ordered(site);
    yield_to_others(site);
}

// The thread releases the mutex while it yields, as if it had been slow to get the mutex back.
void after_being_woken(const void *site, pthread_mutex_t *held) {
    if (!is_ordered(site) || (held && NEXT(pthread_mutex_unlock)(held) != 0))
        return;
    yield_to_others(site);
    if (held)
        pthread_mutex_lock(held);
}

void after_unlocking(const void *site) {
    if (has_woken_others && is_ordered(site)) {
        has_woken_others = false;
        yield_to_others(site);
    }
}

// ---- Starting ----------------------------------------------------------------------------------

thread_t *prepare_thread(task_t task, const pthread_attr_t *attributes) {
    count_thread(task.site, task.argument);
    if (variation(VARY_FIRST, task.site) == UNVARIED &&
        variation(VARY_STACK, task.site) == UNVARIED)
        return NULL;
    int before = errno;
    self = self ? self : register_thread(gettid());
    thread_t *thread = register_thread(STARTING);
    errno = before;
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(attributes ? attributes : &usual, &task.stack_size);
    pthread_attr_destroy(&usual);
    if (thread)
        thread->task = task;
    return thread;
}

const task_t *begin_thread(thread_t *thread) {
    self = thread;
    self->id = gettid();
    yield_to_others(self->task.site);
    note_stack(self->task.stack_size);
    fill_stack(0);
    return &self->task;
}

void abandon_thread(thread_t *thread) {
    thread->id = INT32_MAX; // no thread has this id, so the slot is vacant again
}
