// A snapshot is a frozen copy of the process, which starts a live copy each time it is thawed.
//
// Copies are made by a bare clone, so the game's fork handlers never learn of them, and each is a
// child of the keeper. The keeper sees to the contents of files, and the host to the terminal.
#include "shim.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OPEN_FILES = 64
};

// Copies of a process share offsets, and another copy may delete the file. So each opens it anew.
// One with no name, such as tmpfile's, stays open, and its contents are put back.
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
    return socket != settings()->channel && getsockname(socket, &address, &size) == 0 &&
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
    file->path[later(0, length)] = '\0';
    return length > 0;
}

static bool note_open_files(void) {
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
    close(listing);
    return noted;
}

// Through new descriptions, which have offsets and modes of their own.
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
    close(source);
    close(target);
    return copied;
}

static bool keep_contents(void) {
    for (open_file_t *file = open_files; file < &open_files[open_file_count]; file++) {
        if (file->nameless) {
            file->contents = memfd_create("contents", MFD_CLOEXEC);
            if (!copy_contents(file->descriptor, file->contents))
                return false;
        }
    }
    return true;
}

static void drop_contents(void) {
    for (size_t i = 0; i < open_file_count; i++)
        if (open_files[i].contents >= 0)
            close(open_files[i].contents);
}

static void reopen(const open_file_t *file) {
    if (file->nameless)
        copy_contents(file->contents, file->descriptor);
    int opened = file->nameless ? -1 : open(file->path, file->flags);
    if (opened >= 0 && opened != file->descriptor) {
        dup3(opened, file->descriptor, file->flags & O_CLOEXEC);
        close(opened);
    }
    lseek(file->descriptor, file->offset, SEEK_SET);
}

static pid_t copy_process(int flags) {
    return (pid_t)NEXT(syscall)(SYS_clone, flags | SNAPSHOT_MARK, 0, 0, 0, 0);
}

static bool is_keepers_child(void) {
    return getppid() == settings()->keeper;
}

// Returns only in a thawed copy. All signals are blocked.
static void stay_frozen(void) {
    for (size_t i = 0; i < open_file_count; i++)
        if (!open_files[i].nameless)
            close(open_files[i].descriptor); // and with them, their locks
    sigset_t thaw;
    sigemptyset(&thaw);
    sigaddset(&thaw, THAW_SIGNAL);
    for (;;) {
        if (sigwaitinfo(&thaw, NULL) < 0)
            continue;
        pid_t copy = copy_process(CLONE_PARENT | SIGCHLD);
        if (copy == 0)
            break;
        if (copy < 0)
            tell_host(NEWS_NOT_FROZEN, OBSTACLE_FORK);
    }
    for (size_t i = 0; i < open_file_count; i++)
        reopen(&open_files[i]);
}

static bool tell_outcome(pid_t copy) {
    if (copy == 0)
        stay_frozen();
    else if (copy > 0)
        tell_host(NEWS_FROZEN, copy);
    else
        tell_host(NEWS_NOT_FROZEN, OBSTACLE_FORK);
    return copy == 0;
}

static bool freeze(void) {
    siginfo_t child;
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0) {
        tell_host(NEWS_NOT_FROZEN, OBSTACLE_CHILDREN);
        return false;
    }
    if (has_threads() || !note_open_files() || !keep_contents()) {
        tell_host(NEWS_NOT_FROZEN, has_threads() ? OBSTACLE_THREADS : OBSTACLE_FILES);
        return false;
    }
    if (is_keepers_child())
        return tell_outcome(copy_process(CLONE_PARENT | SIGCHLD));

    // Under a launcher, the copy gets to the keeper as an orphan.
    pid_t go_between = copy_process(0);
    if (go_between < 0)
        return tell_outcome(go_between);
    if (go_between > 0) {
        waitpid(go_between, NULL, __WCLONE);
        return false;
    }
    if (!tell_outcome(copy_process(SIGCHLD)))
        _exit(0);
    return true;
}

bool freeze_copy(void) {
    open_file_count = 0;
    bool thawed = freeze();
    drop_contents();
    return thawed;
}

void leave(void) {
    // A launcher would take the end of its child for the end of the game, and carry on.
    bool stays = !is_keepers_child();
    if (note_open_files())
        for (size_t i = 0; i < open_file_count; i++)
            close(open_files[i].descriptor);
    tell_host(NEWS_LEFT, 0);
    while (stays) // NOLINT(bugprone-infinite-loop)
        NEXT(pause)();
    _exit(0);
}
