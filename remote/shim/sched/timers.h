// A hosted game's alarms and timers, which go off in virtual time. libc/timers.c has their hooks.
#ifndef SHIM_SCHED_TIMERS_H
#define SHIM_SCHED_TIMERS_H

#include "signals.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    bool used;
    clockid_t clock;
    int64_t due, interval; // `due` is 0 while the timer is not armed
    union sigval value;
    int signal;     // 0 for a timerfd
    int descriptor; // of a timerfd. It is really an eventfd, since both are read as a count
} game_timer_t;

game_timer_t *alarm_timer(void);             // the one behind alarm and setitimer
game_timer_t *add_timer(game_timer_t timer); // NULL if there are too many
void remove_timer(game_timer_t *timer);
bool is_virtual_timer(timer_t id);          // if so, the id points to a game_timer_t
game_timer_t *timer_behind(int descriptor); // NULL unless it is a timerfd

void arm_timer(game_timer_t *timer, int64_t first, int64_t interval); // a `first` of 0 disarms it
int64_t time_left(const game_timer_t *timer);

int64_t timers_next(void);         // when the next one is due, or NEVER
signal_effect_t timers_fire(void); // those that are due

#endif
