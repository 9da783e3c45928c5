#include "read.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/stdio_tables.h"
#include "../channel.h"
#include "../sched/timers.h"
#include "../sched/wait.h"
#include "../vary/entropy.h"
#include "../vary/stack.h"
#include "descriptors.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <termios.h>
#include <unistd.h>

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
    else if (timer_behind(descriptor) && !(fcntl(descriptor, F_GETFL) & O_NONBLOCK))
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

void hook_stdio_input(void) {
    read_stream = dlsym(RTLD_NEXT, "_IO_file_read");
    replace_in_stdio((void *)read_stream, (void *)read_stream_hook);
}

// FIONREAD is a poll for input, as in many a kbhit().
EXPORT int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == FIONREAD && source_of(fd) == SOURCE_TERMINAL)
        wait_for(&(wait_t){ask_readable, &fd, .for_input = true});
    return NEXT(ioctl)(fd, request, argument);
}
