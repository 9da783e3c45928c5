// The thread scheduler. With DOUBLETAKE_FIRST, the threads that can run do so in order of age.
//
// Wherever one thread starts or wakes another, the one that comes later in that order yields until
// the other blocks or ends. A kernel with few cores may do just that. No thread yields for ever, so
// one that spins on another only causes a delay. libc/threads.c has the hooks.
#ifndef SHIM_SCHED_THREAD_ORDER_H
#define SHIM_SCHED_THREAD_ORDER_H

#include <pthread.h>
#include <stddef.h>
#include <threads.h>

// What a new thread is to run.
typedef struct {
    void *(*run)(void *argument);
    thrd_start_t run_c11; // in place of `run`
    void *argument;
    size_t stack_size;
    const void *site;
} task_t;

typedef struct thread thread_t;

// For a thread that is about to be started. Returns NULL if no variation concerns it. Otherwise the
// new thread must call begin_thread, or the caller abandon_thread if it could not be started.
thread_t *prepare_thread(task_t task, const pthread_attr_t *attributes);
const task_t *begin_thread(thread_t *thread);
void abandon_thread(thread_t *thread);

// The points at which a thread may yield. `held` is a mutex that it holds, or NULL.
void after_waking_others(const void *site);
void after_being_woken(const void *site, pthread_mutex_t *held);
void after_unlocking(const void *site);

// These look asleep to the kernel, but still have work to do.
int count_yielding_threads(void);

#endif
