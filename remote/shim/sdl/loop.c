#include "loop.h"

#include "../base/macros.h"
#include "../channel.h"
#include "../sched/settle.h"
#include "../sched/step.h"
#include "../state/progress.h"
#include "../state/virtual_time.h"
#include "callbacks.h"
#include "controls.h"
#include "drawing.h"
#include "library.h"
#include "shared_memory.h"
#include "timers.h"
#include "window.h"

#include <stdbool.h>
#include <stdint.h>

// A game that polls for this long without drawing gets an empty frame. It is one frame at 20 a
// second, so a game that draws at a usual rate gets none.
#define EMPTY_FRAME (50 * MILLISECOND)
#define NEVER_STARTED SDL_INIT_TIMER // its thread, which callbacks.c makes needless

enum {
    // After this many polls in one tick, each takes a millisecond. A round figure, well above the
    // number of events in a usual tick.
    BUSY_POLLS = 256,
    SETTLINGS = 20 // calls of let_threads_settle, which add up to about three seconds of real time
};

static int64_t tick_began;
static int polls;

// A thread that loads a level is left to finish, or the machine's speed would decide in which frame
// it does. One that outlasts that too is taken to spin, and is not waited for again.
static void await_threads(void) {
    static bool spins;
    for (int tries = 1; !spins && !let_threads_settle(); tries++)
        spins = tries == SETTLINGS;
}

static void end_tick(bool has_frame) {
    note_tick(has_frame);
    // The stage's packet comes before any order.
    stage()->resizable = SDL(GetWindowFlags)(game_window()) & SDL_WINDOW_RESIZABLE;
    await_threads();
    end_step(false, NULL);
    tick_began = clock_now();
    polls = 0;
    deliver_changes();
}

void finish_frame(void) {
    if (!is_timekeeper())
        return;
    sleep_until(step_deadline());
    end_tick(true);
}

static int64_t empty_frame_due(void) {
    return max64(tick_began + EMPTY_FRAME, step_deadline());
}

static void before_polling(void) {
    become_timekeeper();
    sleep_until(clock_after(++polls > BUSY_POLLS ? MILLISECOND : 0));
    if (clock_now() >= empty_frame_due() && game_window())
        end_tick(false);
}

static void pump_events(void) {
    before_polling();
    SDL(PumpEvents)();
}

static int poll_event(SDL_Event *event) {
    before_polling();
    return SDL(PollEvent)(event);
}

static int wait_event_timeout(SDL_Event *event, int ms) {
    int64_t until = ms < 0 ? NEVER : clock_after(ms * MILLISECOND);
    // A poll may also say no because it has met the mark that ends a round of polls.
    while (!poll_event(event) && !SDL(PollEvent)(event)) {
        if (clock_now() >= until)
            return 0;
        int64_t wake = min64(until, min64(next_sdl_timer(), empty_frame_due()));
        sleep_until(max64(wake, clock_after(MILLISECOND)));
    }
    return 1;
}

static int wait_event(SDL_Event *event) {
    return wait_event_timeout(event, -1);
}

static void delay(Uint32 ms) {
    if (is_timekeeper())
        sleep_until(clock_after(ms * MILLISECOND));
    else
        SDL(Delay)(ms);
}

static int init_subsystem(Uint32 flags) {
    int result = SDL(InitSubSystem)(flags & ~NEVER_STARTED);
    attach_gamepad();
    return result;
}

static Uint32 was_init(Uint32 flags) {
    return SDL(WasInit)(flags) | (flags & NEVER_STARTED);
}

hook_t loop_hooks[] = {HOOK(PumpEvents, pump_events),
                       HOOK(PollEvent, poll_event),
                       HOOK(WaitEventTimeout, wait_event_timeout),
                       HOOK(WaitEvent, wait_event),
                       HOOK(Delay, delay),
                       HOOK(Init, init_subsystem),
                       HOOK(InitSubSystem, init_subsystem),
                       HOOK(WasInit, was_init),
                       {0}};
