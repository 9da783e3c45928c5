#include "timers.h"

#include "../channel.h"
#include "../state/virtual_time.h"
#include "library.h"

#include <string.h>

enum {
    MAX_TIMERS = 64
};

typedef struct {
    SDL_TimerID id; // 0 while the slot is free
    Uint32 interval;
    SDL_TimerCallback callback;
    void *context;
    int64_t due;
} alarm_t;

static alarm_t alarms[MAX_TIMERS];

static SDL_TimerID add_alarm(Uint32 interval, SDL_TimerCallback callback, void *context) {
    static SDL_TimerID last_id;
    for (alarm_t *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++) {
        if (!alarm->id) {
            int64_t due = clock_after(interval * MILLISECOND);
            *alarm = (alarm_t){++last_id, interval, callback, context, due};
            return last_id;
        }
    }
    return 0;
}

static SDL_bool remove_alarm(SDL_TimerID id) {
    for (alarm_t *alarm = alarms; id && alarm < alarms + MAX_TIMERS; alarm++) {
        if (alarm->id == id) {
            alarm->id = 0;
            return SDL_TRUE;
        }
    }
    return SDL_FALSE;
}

static alarm_t *first_alarm(void) {
    alarm_t *first = NULL;
    for (alarm_t *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++)
        if (alarm->id && (!first || alarm->due < first->due))
            first = alarm;
    return first;
}

int64_t next_sdl_timer(void) {
    const alarm_t *first = first_alarm();
    return first ? first->due : NEVER;
}

static void ring(alarm_t *alarm) {
    SDL_TimerID id = alarm->id;
    Uint32 interval = alarm->callback(alarm->interval, alarm->context);
    if (alarm->id != id) // it has removed itself
        return;
    alarm->id = interval ? id : 0;
    alarm->interval = interval;
    alarm->due += interval * MILLISECOND;
}

void run_sdl_timers(int64_t now) {
    while (next_sdl_timer() <= now)
        ring(first_alarm());
}

void forget_sdl_timers(void) {
    memset(alarms, 0, sizeof alarms);
}

hook_t timer_hooks[] = {HOOK(AddTimer, add_alarm), HOOK(RemoveTimer, remove_alarm), {0}};
