#include "network.h"

#include "areas.h"
#include "refusals.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#define REMEDY "To let it use the real network, write allow = [\"network\"] in the target file"

typedef union {
    sa_family_t family;
    struct sockaddr_un local;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    char room[sizeof(struct sockaddr_un) + 1]; // so that every path ends
} address_t;

static bool is_private;
static bool has_server; // the game listens on a socket of its own

static bool enter_private_network(void) {
    if (is_private || unshare(CLONE_NEWNET) < 0)
        return is_private;
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ioctl(control, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP});
    close(control);
    is_private = true;
    return true;
}

static answer_t refuse(const char *what) {
    report_refusal("it refused the game %s. " REMEDY, what);
    return (answer_t){.error = EACCES};
}

static answer_t make_socket(const sandbox_options_t *options, const __u64 *arguments) {
    int family = (int)arguments[0];
    if (options->unconfined || !enter_private_network()) {
        // A local socket reaches nothing until it is given an address.
        return family == AF_UNIX ? (answer_t){0} : refuse("a network socket");
    }
    // Other families, such as a virtual machine's and Bluetooth's, ignore namespaces.
    if (family != AF_UNIX && family != AF_INET && family != AF_INET6 && family != AF_NETLINK)
        return refuse("an unusual kind of socket");
    int made = socket(family, (int)arguments[1], (int)arguments[2]);
    return made < 0 ? (answer_t){.error = errno}
                    : (answer_t){.has_descriptor = true, .descriptor = made};
}

// False if the address cannot be read. Without one, its family stays AF_UNSPEC.
static bool read_address(const request_t *request, address_t *address) {
    const __u64 *arguments = request->data.args;
    uint64_t where = arguments[1];
    size_t size = (socklen_t)arguments[2];
    if (request->data.nr == SYS_sendto) {
        where = arguments[4];
        size = (socklen_t)arguments[5];
    } else if (request->data.nr != SYS_connect) {
        struct msghdr message; // also the start of sendmmsg's first
        if (read_callers_memory(request, where, &message, sizeof message) != sizeof message)
            return false;
        where = (uintptr_t)message.msg_name;
        size = message.msg_namelen;
    }
    size = size < sizeof address->local ? size : sizeof address->local;
    return !where || read_callers_memory(request, where, address, size) == size;
}

static bool find_socket_file(const request_t *request, const address_t *address, path_t *real) {
    path_t path;
    return *address->local.sun_path &&
           resolve_path(request, AT_FDCWD, address->local.sun_path, &path) &&
           realpath(path.text, real->text);
}

// A network namespace does not cover the sockets that are files, such as D-Bus's and Docker's.
static answer_t address_local_socket(const request_t *request, const address_t *address) {
    path_t path;
    if (!*address->local.sun_path)
        return is_private && has_server ? (answer_t){0} : refuse("an abstract socket");
    if (!find_socket_file(request, address, &path))
        return (answer_t){.error = ENOENT};
    return is_made_by_game(path.text) ? (answer_t){0} : refuse("another program's socket");
}

static bool is_loopback(const address_t *address) {
    if (address->family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address->ipv6.sin6_addr);
    return ntohl(address->ipv4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

answer_t answer_network_call(const sandbox_options_t *options, const request_t *request) {
    if (request->data.nr == SYS_socket)
        return make_socket(options, request->data.args);
    if (request->data.nr == SYS_listen) {
        has_server = true;
        return (answer_t){0};
    }
    address_t address = {.room = ""};
    bool is_known = read_address(request, &address);
    path_t path;
    if (options->allows_network) {
        if (address.family == AF_UNIX && find_socket_file(request, &address, &path))
            reveal_socket_or_pipe(path.text);
        return (answer_t){0};
    }
    if (!is_known)
        return refuse("a socket");
    if (address.family == AF_UNIX)
        return address_local_socket(request, &address);
    if (address.family == AF_INET || address.family == AF_INET6) {
        bool may_be_own = is_loopback(&address) && (has_server || request->data.nr != SYS_connect);
        if (!may_be_own)
            report_refusal("the game called a server, but its network is private. " REMEDY);
    }
    return (answer_t){0};
}
