// Makes each new thread safe for breakpoints. SIGILL must not be blocked in it, and the handler
// needs a stack: the kernel's frame for a signal takes several kilobytes, which a thread's own
// stack, or a coroutine's, may not have to spare.
#ifndef SHIM_SCHED_SIGNAL_STACKS_H
#define SHIM_SCHED_SIGNAL_STACKS_H

#include <pthread.h>
#include <signal.h>
#include <time.h>

enum {
    // The game's own handler of a crash runs on such a stack too, and may print a stack trace, so
    // this is many times SIGSTKSZ.
    HANDLER_STACK_BYTES = 256 << 10
};

// The real pthread_create. If there are breakpoints, it first makes the thread ready for them.
int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument);

// The real timer_create. glibc runs the function of a SIGEV_THREAD timer with all signals blocked.
int create_real_timer(clockid_t clock, struct sigevent *event, timer_t *timer);

#endif
