// Every way to read from a descriptor, or to wait for one.
#include "vary.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <termios.h>
#include <unistd.h>

typedef enum {
    SOURCE_OTHER,
    SOURCE_TERMINAL,
    SOURCE_ENTROPY
} source_t;

static int terminal;            // the descriptor by which the game last reached it
static int terminal_epoll = -1; // the epoll instance that watches it

static source_t source_of(int descriptor) {
    struct stat file;
    if (!owns_entropy(NULL) || fstat(descriptor, &file) < 0 || !S_ISCHR(file.st_mode))
        return SOURCE_OTHER;
    if (file.st_rdev == makedev(1, 8) || file.st_rdev == makedev(1, 9)) // random and urandom
        return SOURCE_ENTROPY;
    dev_t players = settings()->terminal;
    if (!players || (file.st_rdev != players && file.st_rdev != makedev(5, 0))) // /dev/tty
        return SOURCE_OTHER;
    terminal = descriptor;
    return SOURCE_TERMINAL;
}

static int ask_readable(void *descriptor, int timeout_ms) {
    return NEXT(poll)(&(struct pollfd){.fd = *(int *)descriptor, .events = POLLIN}, 1, timeout_ms);
}

// The kernel handles what is typed in the background, but finishes that before it answers a poll.
void flush_terminal(void) {
    ask_readable(&terminal, 0);
}

// ---- read --------------------------------------------------------------------------------------

// Returns as wait_for does. After 0, the read would have given up.
static int await_terminal(int descriptor) {
    wait_t wait = {ask_readable, &descriptor, NEVER, .for_input = true, .restarts = true};
    struct termios modes;
    if (fcntl(descriptor, F_GETFL) & O_NONBLOCK) {
        wait.timeout = 0;
        return wait_for(&wait) > 0 ? 1 : fail_with(EAGAIN);
    }
    if (tcgetattr(descriptor, &modes) == 0 && !(modes.c_lflag & ICANON) && !modes.c_cc[VMIN])
        wait.timeout = modes.c_cc[VTIME] * SECOND / 10;
    return wait_for(&wait);
}

// Whether the real read is to follow. If not, `result` is what it gives.
static bool prepare_read(int descriptor, void *bytes, size_t size, ssize_t *result) {
    source_t source = size ? source_of(descriptor) : SOURCE_OTHER;
    if (source == SOURCE_ENTROPY) {
        fill_with_entropy(bytes, size, NULL);
        *result = (ssize_t)size;
        return false;
    }
    if (source == SOURCE_TERMINAL)
        *result = await_terminal(descriptor);
    else if (is_timer(descriptor) && !(fcntl(descriptor, F_GETFL) & O_NONBLOCK))
        *result = wait_for(&(wait_t){ask_readable, &descriptor, NEVER, .restarts = true});
    else
        return true;
    return *result > 0;
}

EXPORT ssize_t read(int fd, void *buf, size_t nbytes) {
    ssize_t result = 0;
    if (prepare_read(fd, buf, nbytes, &result))
        result = NEXT(read)(fd, buf, nbytes);
    fill_stack(0);
    return result;
}

EXPORT ssize_t readv(int fd, const struct iovec *iovec, int count) {
    ssize_t result = 0;
    if (!owns_entropy(CALLER) || count < 1 ||
        prepare_read(fd, iovec->iov_base, iovec->iov_len, &result))
        return NEXT(readv)(fd, iovec, count);
    return result;
}

static ssize_t (*read_stream)(FILE *stream, void *bytes, ssize_t size);

static ssize_t read_stream_hook(FILE *stream, void *bytes, ssize_t size) {
    ssize_t result = 0;
    bool proceed = prepare_read(fileno_unlocked(stream), bytes, (size_t)size, &result);
    return proceed ? read_stream(stream, bytes, size) : result;
}

static void hook_table(const char *name, void *function, void *replacement) {
    enum {
        TABLE_ENTRIES = 21
    };
    void **table = dlsym(RTLD_NEXT, name);
    uintptr_t page_size = (uintptr_t)getpagesize();
    for (int i = 0; table && i < TABLE_ENTRIES; i++) {
        char *page = (char *)&table[i] - (uintptr_t)&table[i] % page_size;
        if (table[i] == function && !mprotect(page, page_size, PROT_READ | PROT_WRITE))
            table[i] = replacement;
    }
}

// stdio calls read and write inside libc, where no preloaded library sees it. But it gets there
// through tables that glibc exports, and those serve every stream, however it was opened.
void replace_in_stdio(void *function, void *replacement) {
    hook_table("_IO_file_jumps", function, replacement);
    hook_table("_IO_wfile_jumps", function, replacement);
}

void hook_stdio(void) {
    read_stream = dlsym(RTLD_NEXT, "_IO_file_read");
    replace_in_stdio((void *)read_stream, (void *)read_stream_hook);
}

// FIONREAD is a look for input, as in many a kbhit().
EXPORT int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == FIONREAD && source_of(fd) == SOURCE_TERMINAL)
        wait_for(&(wait_t){ask_readable, &fd, .for_input = true});
    return NEXT(ioctl)(fd, request, argument);
}

// ---- poll, select and epoll --------------------------------------------------------------------

static int64_t span_of_ms(int ms) {
    return ms < 0 ? NEVER : ms * MILLISECOND;
}

static int wait_with_mask(const wait_t *wait, const sigset_t *mask) {
    sigset_t before;
    if (mask)
        pthread_sigmask(SIG_SETMASK, mask, &before);
    int result = wait_for(wait);
    if (mask)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

typedef struct {
    struct pollfd *entries;
    nfds_t count;
} poll_call_t;

static int ask_poll(void *context, int timeout_ms) {
    const poll_call_t *call = context;
    return NEXT(poll)(call->entries, call->count, timeout_ms);
}

static int poll_virtually(poll_call_t call, int64_t timeout, const sigset_t *mask) {
    wait_t wait = {call.count ? ask_poll : NULL, &call, .timeout = timeout};
    for (nfds_t i = 0; i < call.count && !wait.for_input; i++)
        wait.for_input =
            call.entries[i].events & POLLIN && source_of(call.entries[i].fd) == SOURCE_TERMINAL;
    return wait_with_mask(&wait, mask);
}

EXPORT int poll(struct pollfd *fds, nfds_t nfds, int timeout) {
    return hosted() ? poll_virtually((poll_call_t){fds, nfds}, span_of_ms(timeout), NULL)
                    : NEXT(poll)(fds, nfds, timeout);
}

EXPORT int ppoll(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout,
                 const sigset_t *ss) {
    return hosted() ? poll_virtually((poll_call_t){fds, nfds}, span_of(timeout), ss)
                    : NEXT(ppoll)(fds, nfds, timeout, ss);
}

enum {
    SELECT_SETS = 3
};

typedef struct {
    int count;
    fd_set *sets[SELECT_SETS];
    fd_set wanted[SELECT_SETS];
} select_call_t;

// Only the first `count` bits of a set need exist.
static void copy_set(fd_set *to, const fd_set *from, int count) {
    for (int i = 0; to && from && i < (count + NFDBITS - 1) / NFDBITS; i++)
        to->fds_bits[i] = from->fds_bits[i];
}

static int ask_select(void *context, int timeout_ms) {
    select_call_t *call = context;
    for (size_t i = 0; i < SELECT_SETS; i++)
        copy_set(call->sets[i], &call->wanted[i], call->count);
    struct timeval timeout = timeval_of(timeout_ms * MILLISECOND);
    return NEXT(select)(call->count, call->sets[0], call->sets[1], call->sets[2],
                        timeout_ms < 0 ? NULL : &timeout);
}

static int select_virtually(select_call_t *call, int64_t timeout, const sigset_t *mask) {
    call->count = earlier(call->count, FD_SETSIZE);
    wait_t wait = {call->count ? ask_select : NULL, call, .timeout = timeout};
    for (size_t i = 0; i < SELECT_SETS; i++)
        copy_set(&call->wanted[i], call->sets[i], call->count);
    for (int i = 0; i < call->count && !wait.for_input; i++)
        wait.for_input = FD_ISSET(i, &call->wanted[0]) && source_of(i) == SOURCE_TERMINAL;
    int result = wait_with_mask(&wait, mask);
    for (size_t i = 0; i < SELECT_SETS && result < 0; i++)
        copy_set(call->sets[i], &call->wanted[i], call->count);
    return result;
}

EXPORT int select(int nfds, fd_set *restrict readfds, fd_set *restrict writefds,
                  fd_set *restrict exceptfds, struct timeval *restrict timeout) {
    if (!hosted())
        return NEXT(select)(nfds, readfds, writefds, exceptfds, timeout);
    int64_t until = clock_after(span_of_timeval(timeout));
    select_call_t call = {nfds, .sets = {readfds, writefds, exceptfds}};
    int result = select_virtually(&call, span_of_timeval(timeout), NULL);
    if (until != NEVER)
        *timeout = timeval_of(later(0, until - clock_now()));
    return result;
}

EXPORT int pselect(int nfds, fd_set *restrict readfds, fd_set *restrict writefds,
                   fd_set *restrict exceptfds, const struct timespec *restrict timeout,
                   const sigset_t *restrict sigmask) {
    if (!hosted())
        return NEXT(pselect)(nfds, readfds, writefds, exceptfds, timeout, sigmask);
    select_call_t call = {nfds, .sets = {readfds, writefds, exceptfds}};
    return select_virtually(&call, span_of(timeout), sigmask);
}

EXPORT int epoll_ctl(int epfd, int op, int fd, struct epoll_event *event) {
    if (source_of(fd) == SOURCE_TERMINAL) {
        if (op != EPOLL_CTL_DEL && event && event->events & EPOLLIN)
            terminal_epoll = epfd;
        else if (terminal_epoll == epfd)
            terminal_epoll = -1;
    }
    return NEXT(epoll_ctl)(epfd, op, fd, event);
}

typedef struct {
    int instance;
    struct epoll_event *events;
    int room;
} epoll_call_t;

static int ask_epoll(void *context, int timeout_ms) {
    const epoll_call_t *call = context;
    return NEXT(epoll_wait)(call->instance, call->events, call->room, timeout_ms);
}

EXPORT int epoll_pwait(int epfd, struct epoll_event *events, int maxevents, int timeout,
                       const sigset_t *ss) {
    if (!hosted())
        return NEXT(epoll_pwait)(epfd, events, maxevents, timeout, ss);
    epoll_call_t call = {epfd, events, maxevents};
    wait_t wait = {ask_epoll, &call, span_of_ms(timeout), .for_input = epfd == terminal_epoll};
    return wait_with_mask(&wait, ss);
}

EXPORT int epoll_wait(int epfd, struct epoll_event *events, int maxevents, int timeout) {
    return hosted() ? epoll_pwait(epfd, events, maxevents, timeout, NULL)
                    : NEXT(epoll_wait)(epfd, events, maxevents, timeout);
}

// ---- What _FORTIFY_SOURCE turns these calls into -----------------------------------------------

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
