// Where a tick ends, and how time passes in a game's loop.
//
// A tick ends when the game presents a frame, which takes as long as the host says, as if it
// waited for the display. A game that draws only when it must gets an empty frame now and then.
#include "sdl.h"

#define EMPTY_FRAME (50 * MILLISECOND)
#define NEVER_STARTED SDL_INIT_TIMER // its thread, which callbacks.c makes needless

enum {
    BUSY_POLLS = 256, // in one tick. Each further one takes a millisecond
    SETTLINGS = 20    // about three seconds of real time
};

static int64_t tick_began;
static int polls;

void sleep_until(int64_t moment) {
    while (clock_now() < moment)
        wait_for(&(wait_t){.timeout = moment - clock_now()});
    run_callbacks();
}

// A thread that loads a level is left to finish, or the machine's speed would decide in which frame
// it does. One that outlasts that too is taken to spin, and is not waited for again.
static void await_threads(void) {
    static bool spins;
    for (int tries = 1; !spins && !let_threads_settle(); tries++)
        spins = tries == SETTLINGS;
}

static void end_tick(void) {
    // The stage's packet comes before any order.
    stage()->resizable = SDL(GetWindowFlags)(game_window()) & SDL_WINDOW_RESIZABLE;
    await_threads();
    end_step(false, NULL);
    tick_began = clock_now();
    polls = 0;
    deliver_changes();
}

void finish_frame(void) {
    if (!keeps_time())
        return;
    sleep_until(step_deadline());
    end_tick();
}

static int64_t empty_frame_due(void) {
    return later(tick_began + EMPTY_FRAME, step_deadline());
}

static void before_polling(void) {
    take_over_time();
    sleep_until(clock_after(++polls > BUSY_POLLS ? MILLISECOND : 0));
    if (clock_now() >= empty_frame_due() && game_window())
        end_tick();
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
        int64_t wake = earlier(until, earlier(next_timer(), empty_frame_due()));
        sleep_until(later(wake, clock_after(MILLISECOND)));
    }
    return 1;
}

static int wait_event(SDL_Event *event) {
    return wait_event_timeout(event, -1);
}

static void delay(Uint32 ms) {
    if (keeps_time())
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
