#include "faults.h"

#include "../base/macros.h"
#include "../base/sanitizer.h"
#include "../channel.h"
#include "../state/messages.h"
#include "../state/settings.h"
#include "breakpoints.h"
#include "new_threads.h"
#include "processor.h"
#include "signals.h"

#include <signal.h>
#include <stdbool.h>

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static void on_fault(int signal, siginfo_t *info, void *context) {
    if (signal == SIGILL && info->si_code > 0 &&
        (handle_breakpoint(context) || emulate_trapped(context)))
        return;
    if (hosted())
        tell_host(NEWS_FAULT, signal);
    pass_signal_to_game(signal, info, context);
}

void watch_faults(void) {
    static char stack[HANDLER_STACK_BYTES];
    bool has_traps = hosted() && trap_instructions();
    has_traps |= find_breakpoints();
    bool watches_all = hosted() && !is_sanitized(); // a sanitizer's report of a crash says more
    if (has_traps)
        keep_sigill_unblocked();
    if ((has_traps || watches_all) && !is_sanitized()) // a sanitizer brings a stack of its own
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        if (watches_all || (has_traps && fault_signals[i] == SIGILL))
            watch_signal(fault_signals[i], on_fault);
    arm_breakpoints();
}
