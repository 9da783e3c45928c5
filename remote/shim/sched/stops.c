#include "stops.h"

#include "../base/environment.h"
#include "../base/real.h"
#include "../channel.h"
#include "../interpreters/interpreters.h"
#include "../state/exposure.h"
#include "../state/messages.h"
#include "../state/progress.h"
#include "../state/settings.h"
#include "../state/terminal.h"
#include "../state/virtual_time.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

static uint64_t last_occasion = OCCASION_WAIT;
static pid_t first_process; // a child of fork has a copy of the state, and is not the game

static bool is_terminal(int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && S_ISCHR(file.st_mode) &&
           is_terminal_device(file.st_rdev);
}

static void stop_for(occasion_t occasion) {
    if (!is_timekeeper() || is_between_steps() || real_pid() != first_process)
        return;
    int before = errno;
    expose_registers();
    tell_host(NEWS_STOPPED, occasion);
    next_order_to_game();
    errno = before;
}

void stop_after_writing(int descriptor) {
    if (last_occasion != OCCASION_OUTPUT)
        return;
    int before = errno;
    if (is_terminal(descriptor))
        stop_for(OCCASION_OUTPUT);
    errno = before;
}

static void before_exit(void *unused) {
    (void)unused;
    stop_for(OCCASION_EXIT);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's name
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);

void arrange_stops(void) {
    last_occasion = hosted() ? number_in(ENV_STOPS, OCCASION_WAIT) : OCCASION_WAIT;
    if (last_occasion == OCCASION_WAIT)
        return;
    first_process = real_pid();
    // exit runs these before the destructors of globals, which would take the state apart.
    __cxa_thread_atexit_impl(before_exit, NULL, &first_process);
}
