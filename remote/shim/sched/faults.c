#include "faults.h"

#include "../base/macros.h"
#include "../base/sanitizer.h"
#include "../channel.h"
#include "../state/messages.h"
#include "processor.h"
#include "signals.h"

#include <signal.h>
#include <stdbool.h>

enum {
    // The game's own stack may be what ran out. Its handler runs here too, and may print a stack
    // trace, so this is many times SIGSTKSZ.
    HANDLER_STACK_BYTES = 256 << 10
};

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static void on_fault(int signal, siginfo_t *info, void *context) {
    if (signal == SIGILL && info->si_code > 0 && emulate_trapped(context))
        return;
    tell_host(NEWS_FAULT, signal);
    pass_signal_to_game(signal, info, context);
}

void watch_faults(void) {
    static char stack[HANDLER_STACK_BYTES];
    bool has_traps = trap_instructions();
    if (has_traps)
        keep_sigill_unblocked();
    if (is_sanitized()) { // its own report of a crash says more
        if (has_traps)
            watch_signal(SIGILL, on_fault);
        return;
    }
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        watch_signal(fault_signals[i], on_fault);
}
