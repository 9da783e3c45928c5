// Keeps the channel to the host open. Launchers close every descriptor that they do not know before
// they start the game.
#include "../base/macros.h"
#include "../base/next.h"
#include "../sched/timers.h"
#include "../state/settings.h"

#include <errno.h>
#include <unistd.h>

EXPORT int close(int fd) {
    if (hosted() && fd == settings()->channel)
        return fail_with(EBADF);
    game_timer_t *timer = timer_behind(fd);
    if (timer)
        remove_timer(timer);
    return NEXT(close)(fd);
}

EXPORT int close_range(unsigned fd, unsigned max_fd, int flags) {
    unsigned channel = (unsigned)settings()->channel;
    if (!hosted() || channel < fd || channel > max_fd)
        return NEXT(close_range)(fd, max_fd, flags);
    if (fd < channel && NEXT(close_range)(fd, channel - 1, flags) < 0)
        return -1;
    return channel < max_fd ? NEXT(close_range)(channel + 1, max_fd, flags) : 0;
}

EXPORT void closefrom(int lowfd) {
    if (hosted())
        close_range((unsigned)lowfd, ~0U, 0);
    else
        NEXT(closefrom)(lowfd);
}
