// What _FORTIFY_SOURCE turns some calls into. Each goes on to our hook for the plain call.
#include "../base/macros.h"

#include <poll.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
_Noreturn void __chk_fail(void);

EXPORT ssize_t __read_chk(int fd, void *buf, size_t nbytes, size_t room) {
    if (nbytes > room)
        __chk_fail();
    return read(fd, buf, nbytes);
}

EXPORT int __poll_chk(struct pollfd *fds, nfds_t nfds, int timeout, size_t room) {
    if (nfds > room / sizeof *fds)
        __chk_fail();
    return poll(fds, nfds, timeout);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout,
                       const sigset_t *ss, size_t room) {
    if (nfds > room / sizeof *fds)
        __chk_fail();
    return ppoll(fds, nfds, timeout, ss);
}
// NOLINTEND(bugprone-reserved-identifier)
