#include "terminal.h"

#include "../base/next.h"
#include "settings.h"

#include <poll.h>
#include <sys/sysmacros.h>

static int terminal;

bool is_terminal_device(dev_t device) {
    return device == settings()->terminal || device == makedev(5, 0); // /dev/tty
}

void note_terminal(int descriptor) {
    terminal = descriptor;
}

// The kernel handles what is typed in the background, but finishes that before it answers a poll.
void flush_terminal(void) {
    NEXT(poll)(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, 0);
}
