// Waiting in virtual time, and knowing when a terminal game is ready for its next key.
//
// The player types a key, lets some time pass, and types the next. So a step ends when the game
// waits for input and nothing else can wake it before that time is up. A game that never waits,
// but only looks for input, ends its step in the first sleep that reaches that time, when its
// frame is drawn. If it does not sleep either, the looks themselves take time.
#include "guard.h"
#include "shim.h"

#include <sys/wait.h>

#define LOOK_TIME MILLISECOND
// A turn-based game looks for type-ahead while it animates, and should be left to finish.
#define ANIMATION_TIME SECOND
#define DEAF_TIME (600 * SECOND)

enum {
    BUSY_LOOKS = 64 // in a row, with no sleep. curses looks a few times in each refresh
};

static int looks_since_sleep; // that found no input, since some last did
static bool was_idle = true;  // at the end of the last step

static int64_t polling_deadline(void) {
    return step_deadline() + (was_idle ? ANIMATION_TIME : 0);
}

static disturbance_t hand_over(int64_t deadline, bool idle) {
    clock_advance(deadline);
    looks_since_sleep = 0;
    was_idle = idle;
    return end_step(idle, flush_terminal);
}

static disturbance_t pass_time(int64_t to) {
    clock_advance(to);
    sleepers_wake();
    return timers_fire();
}

static int ask(const wait_t *wait, int timeout_ms) {
    int answer = wait->ask ? wait->ask(wait->context, timeout_ms) : 0;
    if (answer > 0 && wait->for_input)
        looks_since_sleep = 0;
    return answer;
}

static int look(const wait_t *wait) {
    int answer = ask(wait, 0);
    if (answer || !wait->for_input || ++looks_since_sleep < BUSY_LOOKS)
        return answer;
    pass_time(clock_after(LOOK_TIME));
    let_threads_settle();
    if (clock_now() < polling_deadline())
        return 0;
    hand_over(clock_now(), false);
    return ask(wait, 0);
}

// For what virtual time cannot hurry: another process, or another thread.
static int wait_really(const wait_t *wait) {
    if (!wait->ask && wait->timeout == NEVER)
        return NEXT(pause)();
    int64_t until = clock_after(wait->timeout);
    if (!wait->ask) {
        sleep_beside(until);
        return 0;
    }
    int64_t ms = earlier(wait->timeout / MILLISECOND + 1, INT32_MAX);
    int answer = ask(wait, until == NEVER ? -1 : (int)ms);
    if (answer == 0 && keeps_time())
        pass_time(until);
    return answer;
}

static bool has_children(void) {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

int wait_for(const wait_t *wait) {
    if (wait->for_input)
        take_over_time();
    if (wait->timeout == 0)
        return look(wait);
    if (!keeps_time() || (wait->ask && !wait->for_input && has_children()))
        return wait_really(wait);

    if (!wait->ask)
        let_children_settle();
    int64_t until = clock_after(wait->timeout);
    bool polls = !wait->for_input && looks_since_sleep > 0;
    for (;;) {
        let_threads_settle();
        int answer = ask(wait, 0);
        if (answer || clock_now() >= until) {
            looks_since_sleep = 0;
            return answer;
        }
        int64_t wake = earlier(until, earlier(timers_next(), sleepers_next()));
        disturbance_t disturbance = UNDISTURBED;
        if (wait->for_input && wake > step_deadline()) {
            disturbance = hand_over(step_deadline(), wake == NEVER);
        } else if (polls && wake > polling_deadline()) {
            polls = false;
            disturbance = hand_over(polling_deadline(), false);
        } else if (wake == NEVER) {
            return wait_really(wait);
        } else {
            if (!playing() && wake > DEAF_TIME && is_side_process())
                return wait_really(wait); // it runs in the background, and need not hurry
            if (!playing() && wake > DEAF_TIME)
                tell_host(NEWS_DEAF, 0);
            looks_since_sleep = 0;
            disturbance = pass_time(wake);
        }
        if (disturbance == INTERRUPTED || (disturbance == RESTARTED && !wait->restarts))
            return fail_with(EINTR);
    }
}
