#include "callbacks.h"

#include "../base/macros.h"
#include "../base/tasks.h"
#include "../channel.h"
#include "../sched/wait.h"
#include "../state/virtual_time.h"
#include "audio.h"
#include "library.h"
#include "timers.h"

#include <stdbool.h>

static void run_callbacks(void) {
    static bool running; // a callback may sleep, or poll
    if (running)
        return;
    running = true;
    int64_t now = clock_now();
    run_sdl_timers(now);
    play_audio(now);
    running = false;
}

void sleep_until(int64_t moment) {
    while (clock_now() < moment)
        wait_for(&(wait_t){.timeout = moment - clock_now()});
    run_callbacks();
}

// In a game with one thread, only a callback can end a wait. This lets the next one run.
static bool await_callback(void) {
    int64_t next = min64(next_sdl_timer(), next_audio_buffer());
    if (next == NEVER || has_threads())
        return false;
    sleep_until(next);
    return true;
}

// Any wait for a condition may end early, so its caller looks again.
static int cond_wait(SDL_cond *condition, SDL_mutex *mutex) {
    return await_callback() ? 0 : SDL(CondWait)(condition, mutex);
}

static int semaphore_wait(SDL_sem *semaphore) {
    while (!SDL(SemValue)(semaphore) && await_callback())
        continue;
    return SDL(SemWait)(semaphore);
}

static void forget_callbacks(Uint32 subsystems) {
    if (subsystems & SDL_INIT_TIMER)
        forget_sdl_timers();
    if (!SDL(WasInit)(SDL_INIT_AUDIO))
        forget_audio_devices();
}

static void quit_subsystem(Uint32 flags) {
    SDL(QuitSubSystem)(flags);
    if (flags & (SDL_INIT_TIMER | SDL_INIT_AUDIO))
        forget_callbacks(flags);
}

static void quit(void) {
    SDL(Quit)();
    forget_callbacks(SDL_INIT_EVERYTHING);
}

hook_t callback_hooks[] = {HOOK(CondWait, cond_wait),
                           HOOK(SemWait, semaphore_wait),
                           HOOK(QuitSubSystem, quit_subsystem),
                           HOOK(Quit, quit),
                           {0}};
