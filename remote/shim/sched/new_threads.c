#include "new_threads.h"

#include "../base/far_memory.h"
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/sanitizer.h"
#include "breakpoints.h"
#include "signals.h"

#include <stdatomic.h>

enum {
    MAX_STACKS = 256 // a round figure. Any further thread handles signals on its own stack
};

typedef struct {
    atomic_bool is_taken;
    void *memory; // it is kept for the next thread
    void *(*run)(void *);
    void *argument;
} signal_stack_t;

static signal_stack_t *take_stack(void) {
    static signal_stack_t stacks[MAX_STACKS];
    for (signal_stack_t *stack = stacks; stack < &stacks[MAX_STACKS]; stack++)
        if (!atomic_exchange(&stack->is_taken, true))
            return stack;
    return NULL;
}

// A sanitizer gives each thread such a stack itself, and later unmaps whichever one it finds.
static void use_stack(signal_stack_t *stack) {
    if (!stack->memory && !is_sanitized())
        stack->memory = map_far(HANDLER_STACK_BYTES, -1);
    if (stack->memory)
        sigaltstack(&(stack_t){.ss_sp = stack->memory, .ss_size = HANDLER_STACK_BYTES}, NULL);
}

static void give_back(void *taken) {
    signal_stack_t *stack = taken;
    if (stack->memory)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    stack->is_taken = false;
}

static void *run_with_stack(void *taken) {
    signal_stack_t *stack = taken;
    void *result = NULL;
    use_stack(stack);
    keep_sigill_unblocked(); // the thread's attributes may have given it a mask
    pthread_cleanup_push(give_back, stack);
    result = stack->run(stack->argument);
    pthread_cleanup_pop(true);
    return result;
}

int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                  void *argument) {
    signal_stack_t *stack = has_breakpoints() ? take_stack() : NULL;
    if (!stack)
        return NEXT(pthread_create)(thread, attributes, run, argument);
    stack->run = run;
    stack->argument = argument;
    int error = NEXT(pthread_create)(thread, attributes, run_with_stack, stack);
    if (error)
        stack->is_taken = false;
    return error;
}

typedef struct {
    void (*run)(union sigval);
    union sigval value;
} notification_t;

static void notify(union sigval wrapped) {
    const notification_t *notification = wrapped.sival_ptr;
    keep_sigill_unblocked();
    notification->run(notification->value);
}

int create_real_timer(clockid_t clock, struct sigevent *event, timer_t *timer) {
    if (!has_breakpoints() || !event || event->sigev_notify != SIGEV_THREAD)
        return NEXT(timer_create)(clock, event, timer);
    // It is never freed, since a thread may still be starting when its timer is deleted.
    notification_t *notification = map_far(sizeof *notification, -1);
    if (!notification)
        return fail_with(ENOMEM);
    *notification = (notification_t){event->sigev_notify_function, event->sigev_value};
    struct sigevent wrapped = *event;
    wrapped.sigev_notify_function = notify;
    wrapped.sigev_value.sival_ptr = notification;
    return NEXT(timer_create)(clock, &wrapped, timer);
}
