#include "wait.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/tasks.h"
#include "../channel.h"
#include "../state/messages.h"
#include "../state/progress.h"
#include "../state/side_process.h"
#include "../state/terminal.h"
#include "../state/virtual_time.h"
#include "settle.h"
#include "signals.h"
#include "sleepers.h"
#include "step.h"
#include "timers.h"

#include <errno.h>
#include <unistd.h>

// What each poll of a game that never sleeps takes: the resolution of most games' clocks.
#define POLL_TIME MILLISECOND
// A turn-based game polls for type-ahead while it animates, and should be left to finish. A round
// figure for the longest such animation.
#define ANIMATION_TIME SECOND
// A game that has slept this long without asking for input is reported as one that never will. It
// is far longer than any intro, and costs little, since the sleeps take no real time.
#define LONGEST_START (600 * SECOND)

enum {
    // This many polls in a row, with no sleep, count as a busy loop. A round figure, well above the
    // few that curses makes in each refresh.
    BUSY_POLLS = 64
};

static int empty_polls;      // for input, since the last sleep or the last input
static bool was_idle = true; // at the end of the last step

static int64_t polling_deadline(void) {
    return step_deadline() + (was_idle ? ANIMATION_TIME : 0);
}

static signal_effect_t end_step_at(int64_t deadline, bool idle) {
    clock_advance(deadline);
    empty_polls = 0;
    was_idle = idle;
    return end_step(idle, flush_terminal);
}

static signal_effect_t pass_time(int64_t to) {
    clock_advance(to);
    sleepers_wake();
    return timers_fire();
}

static int ask(const wait_t *wait, int timeout_ms) {
    int answer = wait->ask ? wait->ask(wait->context, timeout_ms) : 0;
    if (answer > 0 && wait->for_input)
        empty_polls = 0;
    return answer;
}

static int poll_once(const wait_t *wait) {
    int answer = ask(wait, 0);
    if (answer || !wait->for_input || ++empty_polls < BUSY_POLLS)
        return answer;
    pass_time(clock_after(POLL_TIME));
    let_threads_settle();
    if (clock_now() < polling_deadline())
        return 0;
    end_step_at(clock_now(), false);
    return ask(wait, 0);
}

// For what virtual time cannot hurry: another process, or another thread.
static int wait_in_real_time(const wait_t *wait) {
    if (!wait->ask && wait->timeout == NEVER)
        return NEXT(pause)();
    int64_t until = clock_after(wait->timeout);
    if (!wait->ask) {
        sleep_in_other_thread(until);
        return 0;
    }
    int64_t ms = min64(wait->timeout / MILLISECOND + 1, INT32_MAX);
    int answer = ask(wait, until == NEVER ? -1 : (int)ms);
    if (answer == 0 && is_timekeeper())
        pass_time(until);
    return answer;
}

int wait_for(const wait_t *wait) {
    if (wait->for_input)
        become_timekeeper();
    if (wait->timeout == 0)
        return poll_once(wait);
    if (!is_timekeeper() || (wait->ask && !wait->for_input && has_children()))
        return wait_in_real_time(wait);

    if (!wait->ask)
        let_children_settle();
    int64_t until = clock_after(wait->timeout);
    bool polls = !wait->for_input && empty_polls > 0;
    for (;;) {
        let_threads_settle();
        int answer = ask(wait, 0);
        if (answer || clock_now() >= until) {
            empty_polls = 0;
            return answer;
        }
        int64_t wake = min64(until, min64(timers_next(), sleepers_next()));
        signal_effect_t effect = SIGNAL_NO_EFFECT;
        if (wait->for_input && wake > step_deadline()) {
            effect = end_step_at(step_deadline(), wake == NEVER);
        } else if (polls && wake > polling_deadline()) {
            polls = false;
            effect = end_step_at(polling_deadline(), false);
        } else if (wake == NEVER) {
            return wait_in_real_time(wait);
        } else {
            if (!is_playing() && wake > LONGEST_START && is_side_process())
                return wait_in_real_time(wait); // it runs in the background, and need not hurry
            if (!is_playing() && wake > LONGEST_START)
                tell_host(NEWS_NEVER_READS, 0);
            empty_polls = 0;
            effect = pass_time(wake);
        }
        if (effect == SIGNAL_INTERRUPTS || (effect == SIGNAL_RESTARTS && !wait->restarts))
            return fail_with(EINTR);
    }
}
