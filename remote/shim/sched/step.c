#include "step.h"

#include "../channel.h"
#include "../interpreters/interpreters.h"
#include "../state/exposure.h"
#include "../state/messages.h"
#include "../state/progress.h"
#include "../state/side_process.h"
#include "../state/virtual_time.h"
#include "../vary/restart.h"
#include "../vary/stack.h"
#include "signals.h"
#include "snapshot.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

// Returns the virtual time of the input after the one with which the host resumes the game.
static int64_t follow_orders(bool idle) {
    expose_registers();
    tell_host(NEWS_WAITING, idle);
    for (;;) {
        order_t order = next_order_to_game();
        if (order.kind == ORDER_RESUME)
            return clock_after(order.value);
        if (order.kind == ORDER_LEAVE)
            make_way_for_copy();
        if (order.kind == ORDER_FLUSH) {
            fflush(NULL);
            tell_host(NEWS_FLUSHED, 0);
        } else if (freeze_copy()) {
            // A signal to one of its threads may have ended the last copy with an order unread.
            discard_unread_orders();
            tell_host(NEWS_WAITING, idle);
        }
    }
}

signal_effect_t end_step(bool idle, void (*on_resume)(void)) {
    int before = errno;
    if (!is_playing())
        begin_play();

    // A handler may wait for input itself, as "Really quit?" does. It must not start in here.
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    change_signal_mask(SIG_SETMASK, &all, &blocked);
    note_step_ended();
    int64_t next_input = follow_orders(idle);
    note_step_began(next_input);
    restart_variations();
    fill_stack(0);
    request_stack_fill(); // again, nearer to the game
    if (on_resume)
        on_resume();
    signal_effect_t effect = effect_of_pending_signals(&blocked);
    change_signal_mask(SIG_SETMASK, &blocked, NULL);
    errno = before;
    return effect;
}
