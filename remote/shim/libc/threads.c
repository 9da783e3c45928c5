// Starting and waking threads, which is where sched/thread_order.h lets another one run first.
#include "../base/macros.h"
#include "../base/next.h"
#include "../sched/new_threads.h"
#include "../sched/thread_order.h"

#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

// ---- Starting ----------------------------------------------------------------------------------

static void *run_thread(void *thread) {
    const task_t *task = begin_thread(thread);
    return task->run(task->argument);
}

static int run_c11_thread(void *thread) {
    const task_t *task = begin_thread(thread);
    return task->run_c11(task->argument);
}

static int started(thread_t *thread, int error, const void *site) {
    if (error)
        abandon_thread(thread);
    else
        after_waking_others(site);
    return error;
}

EXPORT int pthread_create(pthread_t *restrict newthread, const pthread_attr_t *restrict attr,
                          void *(*start_routine)(void *), void *restrict arg) {
    thread_t *thread =
        prepare_thread((task_t){.run = start_routine, .argument = arg, .site = CALLER}, attr);
    if (!thread)
        return create_thread(newthread, attr, start_routine, arg);
    return started(thread, create_thread(newthread, attr, run_thread, thread), CALLER);
}

EXPORT int thrd_create(thrd_t *thr, thrd_start_t func, void *arg) {
    thread_t *thread =
        prepare_thread((task_t){.run_c11 = func, .argument = arg, .site = CALLER}, NULL);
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
    after_unlocking(site);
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
