#include "timers.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../channel.h"
#include "../state/virtual_time.h"
#include "signals.h"

#include <sys/eventfd.h>

enum {
    MAX_TIMERS = 64
};

static game_timer_t timers[MAX_TIMERS] = {{.used = true, .signal = SIGALRM}};
static int timer_count = 1; // none beyond these has been used

game_timer_t *alarm_timer(void) {
    return &timers[0];
}

game_timer_t *add_timer(game_timer_t timer) {
    for (int i = 0; i < MAX_TIMERS; i++) {
        if (!timers[i].used) {
            timers[i] = timer;
            timers[i].used = true;
            timer_count = max64(timer_count, i + 1);
            return &timers[i];
        }
    }
    return NULL;
}

void remove_timer(game_timer_t *timer) {
    *timer = (game_timer_t){0};
}

bool is_virtual_timer(timer_t id) {
    return (uintptr_t)id - (uintptr_t)timers < sizeof timers;
}

game_timer_t *timer_behind(int descriptor) {
    for (int i = 0; i < timer_count; i++)
        if (timers[i].used && !timers[i].signal && timers[i].descriptor == descriptor)
            return &timers[i];
    return NULL;
}

void arm_timer(game_timer_t *timer, int64_t first, int64_t interval) {
    timer->due = first ? clock_after(first) : 0;
    timer->interval = interval == NEVER ? 0 : interval;
}

int64_t time_left(const game_timer_t *timer) {
    return timer->due ? max64(MICROSECOND, timer->due - clock_now()) : 0;
}

int64_t timers_next(void) {
    int64_t next = NEVER;
    for (int i = 0; i < timer_count; i++)
        if (timers[i].due)
            next = min64(next, timers[i].due);
    return next;
}

static signal_effect_t fire(game_timer_t *timer) {
    int64_t rounds = timer->interval ? 1 + (clock_now() - timer->due) / timer->interval : 1;
    // Before the handler, which may arm the timer again, or never return.
    timer->due = timer->interval ? timer->due + rounds * timer->interval : 0;
    if (!timer->signal) {
        eventfd_write(timer->descriptor, (eventfd_t)rounds);
        return SIGNAL_NO_EFFECT;
    }
    sigset_t blocked;
    change_signal_mask(SIG_BLOCK, NULL, &blocked);
    signal_effect_t effect = effect_of_signal(timer->signal, &blocked);
    NEXT(sigqueue)(real_pid(), timer->signal, timer->value);
    return effect;
}

signal_effect_t timers_fire(void) {
    signal_effect_t worst = SIGNAL_NO_EFFECT;
    for (int i = 0; i < timer_count; i++) {
        if (timers[i].due && timers[i].due <= clock_now()) {
            signal_effect_t effect = fire(&timers[i]);
            worst = max64(worst, effect);
        }
    }
    return worst;
}
