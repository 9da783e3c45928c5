#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
};

static bool read_to_end(int descriptor, text_t *text) {
    for (;;) {
        char *end = text_reserve(text, READ_SIZE);
        ssize_t count = read(descriptor, end, READ_SIZE);
        if (count < 0 && errno == EINTR) {
            continue;
        }
        if (count < 0) {
            return false;
        }
        text_commit(text, end + count);
        if (text->length > (size_t)FILE_MEBIBYTES_MAX << 20) {
            errno = EFBIG;
            return false;
        }
        if (count == 0 || memchr(end, '\0', (size_t)count)) {
            return true;
        }
    }
}

bool file_read(const char *path, text_t *text, problem_t *problem) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool done = descriptor >= 0 && read_to_end(descriptor, text);
    int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (!done && cause == EFBIG) {
        return problem_set(problem, STATUS_UNREADABLE, "%s: larger than the limit of %d MiB.", path,
                           FILE_MEBIBYTES_MAX);
    }
    return done || problem_set(problem, STATUS_UNREADABLE,
                               "%s: cannot read it: %s. Check the path.", path, strerror(cause));
}

bool file_write_all(int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t count = write(descriptor, bytes, length);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        if (count > 0) {
            bytes += count;
            length -= (size_t)count;
        }
    }
    return true;
}

// `old` is the file that this one is to replace, or NULL. Returns 0 or an errno.
static int write_new_file(const char *path, const text_t *text, const struct stat *old) {
    unlink(path); // left by a process that had our number and was killed
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    if (old) {
        fchmod(descriptor, old->st_mode & 0777); // some file systems have no modes to keep
    }
    // Waiting for the disk is slow, and only matters when a power cut could cost the old file.
    bool written =
        file_write_all(descriptor, text->bytes, text->length) && (!old || fsync(descriptor) == 0);
    int cause = written ? 0 : errno;
    return close(descriptor) == 0 || cause ? cause : errno;
}

bool file_replace(const char *path, const text_t *text, problem_t *problem) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: not a regular file. Choose another path.", path);
    }
    char *resolved = exists ? realpath(path, NULL) : NULL; // write through a symbolic link
    const char *target = resolved ? resolved : path;
    text_t temporary = {0};
    text_printf(&temporary, "%s.%ld.tmp", target, (long)getpid());

    int cause = write_new_file(temporary.bytes, text, exists ? &old : NULL);
    if (!cause && rename(temporary.bytes, target) != 0) {
        cause = errno;
    }
    if (cause) {
        unlink(temporary.bytes);
        problem_set(
            problem, STATUS_UNREADABLE,
            "%s: cannot write it: %s. Nothing was changed; make room or choose another path.", path,
            strerror(cause));
    }
    free(temporary.bytes);
    free(resolved);
    return !cause;
}
