// Which thread runs first: by their ages, among those that can.
//
// Wherever one thread starts or wakes another, the one whose turn it is not waits until the other
// blocks or ends. A kernel with few cores may do just that. Nobody waits for ever, so a thread that
// spins on another only makes for a delay.
#include "vary.h"

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <threads.h>
#include <unistd.h>

// Of processor time, so that the machine's load does not use it up. It halves whenever it runs out,
// which bounds the whole delay.
#define FIRST_PATIENCE (128 * MILLISECOND)

enum {
    MAX_THREADS = 256, // further ones run as they like
    NAP_MICROSECONDS = 20
};

typedef enum {
    OLDEST_FIRST,
    NEWEST_FIRST,
    MAIN_THEN_NEWEST // workers that were started together run backwards
} order_of_turns_t;

enum {
    FREE = 0,
    STARTING = -1
};

typedef struct {
    void *(*run)(void *argument);
    thrd_start_t run_c11; // in place of `run`
    void *argument;
    size_t stack_size;
    const void *site;
} task_t;

typedef struct {
    task_t task;
    _Atomic uint64_t birth;
    _Atomic pid_t id; // the kernel's, or one of the two above
    atomic_bool gives_way;
} thread_t;

static thread_t threads[MAX_THREADS];
static atomic_int giving_way;
static PER_THREAD thread_t *self;
static PER_THREAD bool has_woken_others; // who may now be waiting for a mutex that it holds

int threads_giving_way(void) {
    return giving_way;
}

// Takes a place that is free, or whose thread is gone.
static thread_t *enrol(pid_t id) {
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

// Its flag is read on both sides of its state, since it may be just dozing off, or waking.
static bool can_run(const thread_t *thread) {
    pid_t id = thread->id;
    return id == STARTING || thread->gives_way || is_thread_running(id) || thread->gives_way;
}

static bool goes_before(const thread_t *a, const thread_t *b) {
    int64_t order = setting_of(VARY_FIRST);
    bool main_is_one = a->birth == 1 || b->birth == 1;
    bool oldest_first = order == OLDEST_FIRST || (order == MAIN_THEN_NEWEST && main_is_one);
    return oldest_first ? a->birth < b->birth : a->birth > b->birth;
}

static bool is_others_turn(void) {
    for (const thread_t *other = threads; other < threads + MAX_THREADS && other->id; other++)
        if (goes_before(other, self) && can_run(other))
            return true;
    return is_looking_up();
}

static bool takes_turns(const void *site) {
    return self && variation(VARY_FIRST, site) != UNVARIED;
}

static void await_turn(void) {
    static _Atomic int64_t patience = FIRST_PATIENCE;
    int64_t since = 0;
    // Twice in a row, since one that is not yet counted may wake one that was, and fall asleep.
    for (int calm = 0; calm < 2 && patience;) {
        calm = is_others_turn() ? 0 : calm + 1;
        if (calm)
            continue;
        int64_t now = real_time(CLOCK_PROCESS_CPUTIME_ID);
        since = since ? since : now;
        if (now - since > patience) {
            patience = patience / 2;
            return;
        }
        NEXT(usleep)(NAP_MICROSECONDS);
    }
}

static void give_way(const void *site) {
    if (!takes_turns(site))
        return;
    int before = errno;
    int cancelling = 0; // these calls are no points of cancellation, and naps are
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    self->gives_way = true;
    giving_way++;
    await_turn();
    giving_way--;
    self->gives_way = false;
    pthread_setcancelstate(cancelling, NULL);
    errno = before;
}

void after_waking_others(const void *site) {
    has_woken_others = takes_turns(site);
    give_way(site);
}

// It lets go of the mutex meanwhile, which is as if it had been slow to get it back.
void after_being_woken(const void *site, pthread_mutex_t *held) {
    if (!takes_turns(site) || (held && NEXT(pthread_mutex_unlock)(held) != 0))
        return;
    give_way(site);
    if (held)
        pthread_mutex_lock(held);
}

// ---- Starting ----------------------------------------------------------------------------------

// NULL for a thread that is left alone.
static thread_t *prepare(task_t task, const pthread_attr_t *attributes) {
    count_thread(task.site, task.argument);
    if (variation(VARY_FIRST, task.site) == UNVARIED &&
        variation(VARY_STACK, task.site) == UNVARIED)
        return NULL;
    int before = errno;
    self = self ? self : enrol(gettid());
    thread_t *thread = enrol(STARTING);
    errno = before;
    pthread_attr_t usual;
    pthread_attr_init(&usual);
    pthread_attr_getstacksize(attributes ? attributes : &usual, &task.stack_size);
    pthread_attr_destroy(&usual);
    if (thread)
        thread->task = task;
    return thread;
}

static const task_t *begin(thread_t *thread) {
    self = thread;
    self->id = gettid();
    give_way(self->task.site);
    note_stack(self->task.stack_size);
    fill_stack(0);
    return &self->task;
}

static void *run_thread(void *thread) {
    const task_t *task = begin(thread);
    return task->run(task->argument);
}

static int run_c11_thread(void *thread) {
    const task_t *task = begin(thread);
    return task->run_c11(task->argument);
}

static int started(thread_t *thread, int error, const void *site) {
    if (error)
        thread->id = INT32_MAX; // no thread's, so the place is vacant again
    else
        after_waking_others(site);
    return error;
}

EXPORT int pthread_create(pthread_t *restrict newthread, const pthread_attr_t *restrict attr,
                          void *(*start_routine)(void *), void *restrict arg) {
    thread_t *thread =
        prepare((task_t){.run = start_routine, .argument = arg, .site = CALLER}, attr);
    if (!thread)
        return NEXT(pthread_create)(newthread, attr, start_routine, arg);
    return started(thread, NEXT(pthread_create)(newthread, attr, run_thread, thread), CALLER);
}

EXPORT int thrd_create(thrd_t *thr, thrd_start_t func, void *arg) {
    thread_t *thread = prepare((task_t){.run_c11 = func, .argument = arg, .site = CALLER}, NULL);
    if (!thread)
        return NEXT(thrd_create)(thr, func, arg);
    return started(thread, NEXT(thrd_create)(thr, run_c11_thread, thread), CALLER);
}

// ---- Waking, and being woken -------------------------------------------------------------------

static int woke(int result, const void *site) {
    after_waking_others(site);
    return result;
}

static int unlocked(int result, const void *site) {
    if (has_woken_others && takes_turns(site)) {
        has_woken_others = false;
        give_way(site);
    }
    return result;
}

static int woken(int result, const void *site, pthread_mutex_t *held) {
    if (result == 0)
        after_being_woken(site, held);
    return result;
}

EXPORT int pthread_cond_signal(pthread_cond_t *cond) {
    return woke(NEXT(pthread_cond_signal)(cond), CALLER);
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *cond) {
    return woke(NEXT(pthread_cond_broadcast)(cond), CALLER);
}

EXPORT int pthread_cond_wait(pthread_cond_t *restrict cond, pthread_mutex_t *restrict mutex) {
    return woken(NEXT(pthread_cond_wait)(cond, mutex), CALLER, mutex);
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    return unlocked(NEXT(pthread_mutex_unlock)(mutex), CALLER);
}

EXPORT int pthread_barrier_wait(pthread_barrier_t *barrier) {
    return woke(NEXT(pthread_barrier_wait)(barrier), CALLER);
}

EXPORT int sem_post(sem_t *sem) {
    return woke(NEXT(sem_post)(sem), CALLER);
}

EXPORT int sem_wait(sem_t *sem) {
    return woken(NEXT(sem_wait)(sem), CALLER, NULL);
}

EXPORT int cnd_signal(cnd_t *cond) {
    return woke(NEXT(cnd_signal)(cond), CALLER);
}

EXPORT int cnd_broadcast(cnd_t *cond) {
    return woke(NEXT(cnd_broadcast)(cond), CALLER);
}

EXPORT int cnd_wait(cnd_t *cond, mtx_t *mutex) { // in glibc, the two kinds of mutex are one
    return woken(NEXT(cnd_wait)(cond, mutex), CALLER, (pthread_mutex_t *)mutex);
}

EXPORT int mtx_unlock(mtx_t *mutex) {
    return unlocked(NEXT(mtx_unlock)(mutex), CALLER);
}
