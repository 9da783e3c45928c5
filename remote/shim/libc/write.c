#include "write.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/stdio_tables.h"
#include "../complaints.h"
#include "../sched/stops.h"
#include "../state/messages.h"
#include "../state/settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static int log_file = -1; // the last with a complaint, whose next lines may come one by one

static bool is_log(int descriptor, const char *text, size_t size) {
    if (descriptor == STDERR_FILENO)
        return true;
    if (memchr(text, '\0', size) || (descriptor != log_file && !may_be_complaint(text, size)))
        return false;
    struct stat file;
    if (fstat(descriptor, &file) < 0 || !S_ISREG(file.st_mode))
        return false;
    log_file = descriptor;
    return true;
}

static void copy_to_host(int descriptor, const char *text, ssize_t written) {
    int before = errno;
    if (written > 0 && hosted() && is_log(descriptor, text, (size_t)written))
        send_log(descriptor, text, (size_t)written);
    errno = before;
}

EXPORT ssize_t write(int fd, const void *buf, size_t n) {
    ssize_t written = NEXT(write)(fd, buf, n);
    copy_to_host(fd, buf, written);
    stop_after_writing(fd);
    return written;
}

EXPORT ssize_t writev(int fd, const struct iovec *iovec, int count) {
    ssize_t written = NEXT(writev)(fd, iovec, count);
    for (ssize_t left = written; left > 0; left -= (ssize_t)iovec->iov_len, iovec++)
        copy_to_host(fd, iovec->iov_base, min64(left, (ssize_t)iovec->iov_len));
    stop_after_writing(fd);
    return written;
}

static ssize_t (*write_stream)(FILE *stream, const void *bytes, ssize_t size);

static ssize_t write_stream_hook(FILE *stream, const void *bytes, ssize_t size) {
    ssize_t written = write_stream(stream, bytes, size);
    copy_to_host(fileno_unlocked(stream), bytes, written);
    stop_after_writing(fileno_unlocked(stream));
    return written;
}

void hook_stdio_output(void) {
    write_stream = dlsym(RTLD_NEXT, "_IO_file_write");
    replace_in_stdio((void *)write_stream, (void *)write_stream_hook);
}
