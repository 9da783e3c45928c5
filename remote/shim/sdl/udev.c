// SDL listens for new devices on a socket of libudev's, which the sandbox forbids. SDL_Init would
// fail, or load libudev again at every poll, so it gets a stand-in that never has news.
#include "../base/macros.h"
#include "../base/next.h"

#include <errno.h>
#include <linux/netlink.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

static _Atomic int stand_in = -1; // the newest, which libudev sets up before it makes another

EXPORT int socket(int domain, int type, int protocol) {
    if (domain != AF_NETLINK || protocol != NETLINK_KOBJECT_UEVENT)
        return NEXT(socket)(domain, type, protocol);
    stand_in = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return stand_in;
}

static bool failed_on_stand_in(int result, int descriptor) {
    return result < 0 && errno == ENOTSOCK && descriptor == stand_in;
}

EXPORT int setsockopt(int fd, int level, int optname, const void *optval, socklen_t optlen) {
    int result = NEXT(setsockopt)(fd, level, optname, optval, optlen);
    return failed_on_stand_in(result, fd) ? 0 : result;
}

EXPORT int bind(int fd, __CONST_SOCKADDR_ARG addr, socklen_t len) {
    int result = NEXT(bind)(fd, addr, len);
    return failed_on_stand_in(result, fd) ? 0 : result;
}

EXPORT int getsockname(int fd, __SOCKADDR_ARG addr, socklen_t *restrict len) {
    int result = NEXT(getsockname)(fd, addr, len);
    if (!failed_on_stand_in(result, fd))
        return result;
    struct sockaddr_nl name = {.nl_family = AF_NETLINK};
    memcpy(addr.__sockaddr__, &name, *len < sizeof name ? *len : sizeof name);
    *len = sizeof name;
    return 0;
}
