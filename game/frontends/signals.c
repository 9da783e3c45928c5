#include "frontends/signals.h"

#include <stddef.h>

static volatile sig_atomic_t quit_asked;

static void ask_to_quit(int number) {
    (void)number;
    quit_asked = 1;
}

const volatile sig_atomic_t *signals_catch_quit(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        // Under nohup a signal is ignored on purpose.
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            // A second Ctrl+C ends even a game that hangs. The others often come in pairs, as
            // from a shell and the kernel, and the second must not cut the save short.
            int flags = numbers[i] == SIGINT ? (int)SA_RESETHAND : 0;
            struct sigaction action = {.sa_handler = ask_to_quit, .sa_flags = flags};
            sigaction(numbers[i], &action, NULL);
        }
    }
    return &quit_asked;
}
