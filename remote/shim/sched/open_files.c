#include "open_files.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../state/settings.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_OPEN_FILES = 64
};

typedef struct {
    int descriptor, flags;
    bool nameless;
    int contents; // a copy of a nameless one, while the snapshot is made or frozen
    off_t offset;
    char path[PATH_MAX];
} open_file_t;

static open_file_t open_files[MAX_OPEN_FILES];
static size_t open_file_count;

static bool has_address(int socket) {
    struct sockaddr address;
    socklen_t size = sizeof address;
    return socket != settings()->channel && NEXT(getsockname)(socket, &address, &size) == 0 &&
           size > sizeof address.sa_family;
}

static bool note_file(int listing, const char *name) {
    int descriptor = (int)strtol(name, NULL, 10);
    struct stat status;
    if (*name == '.' || descriptor == listing || fstat(descriptor, &status) < 0)
        return true;
    if (S_ISSOCK(status.st_mode))
        return !has_address(descriptor); // all copies would share its traffic
    if (!(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return true;
    if (open_file_count == MAX_OPEN_FILES)
        return false;
    open_file_t *file = &open_files[open_file_count++];
    file->descriptor = descriptor;
    file->nameless = status.st_nlink == 0;
    file->contents = -1;
    file->flags = fcntl(descriptor, F_GETFL) | (fcntl(descriptor, F_GETFD) ? O_CLOEXEC : 0);
    file->offset = lseek(descriptor, 0, SEEK_CUR);
    ssize_t length = readlinkat(listing, name, file->path, sizeof file->path - 1);
    file->path[max64(0, length)] = '\0';
    return length > 0;
}

bool note_open_files(void) {
    _Alignas(struct dirent64) char entries[2048];
    int listing = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool noted = listing >= 0;
    open_file_count = 0;
    for (ssize_t size; noted && (size = getdents64(listing, entries, sizeof entries)) > 0;) {
        const struct dirent64 *entry = NULL;
        for (ssize_t at = 0; noted && at < size; at += entry->d_reclen) {
            entry = (const struct dirent64 *)&entries[at];
            noted = note_file(listing, entry->d_name);
        }
    }
    real_close(listing);
    return noted;
}

// Opens both files again, to get descriptors with offsets and modes of their own.
static bool copy_contents(int from, int to) {
    char paths[2][sizeof "/proc/self/fd/" + 10];
    snprintf(paths[0], sizeof *paths, "/proc/self/fd/%d", from);
    snprintf(paths[1], sizeof *paths, "/proc/self/fd/%d", to);
    int source = open(paths[0], O_RDONLY);
    int target = open(paths[1], O_WRONLY);
    off_t size = 0;
    ssize_t sent = 0;
    while ((sent = sendfile(target, source, &size, INT_MAX)) > 0)
        continue;
    bool copied = sent == 0 && ftruncate(target, size) == 0;
    real_close(source);
    real_close(target);
    return copied;
}

bool keep_contents(void) {
    for (open_file_t *file = open_files; file < &open_files[open_file_count]; file++) {
        if (file->nameless) {
            file->contents = memfd_create("contents", MFD_CLOEXEC);
            if (!copy_contents(file->descriptor, file->contents))
                return false;
        }
    }
    return true;
}

void drop_contents(void) {
    for (size_t i = 0; i < open_file_count; i++)
        if (open_files[i].contents >= 0)
            real_close(open_files[i].contents);
}

static void reopen(const open_file_t *file) {
    if (file->nameless)
        copy_contents(file->contents, file->descriptor);
    int opened = file->nameless ? -1 : open(file->path, file->flags);
    if (opened >= 0 && opened != file->descriptor) {
        dup3(opened, file->descriptor, file->flags & O_CLOEXEC);
        real_close(opened);
    }
    lseek(file->descriptor, file->offset, SEEK_SET);
}

void reopen_files(void) {
    for (size_t i = 0; i < open_file_count; i++)
        reopen(&open_files[i]);
}

void close_named_files(void) {
    for (size_t i = 0; i < open_file_count; i++)
        if (!open_files[i].nameless)
            real_close(open_files[i].descriptor);
}

void close_all_files(void) {
    for (size_t i = 0; i < open_file_count; i++)
        real_close(open_files[i].descriptor);
}

void forget_open_files(void) {
    open_file_count = 0;
}
