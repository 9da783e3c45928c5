// A snapshot is a frozen copy of the process, which starts a live copy each time it is thawed.
//
// Copies are made by a bare clone, so the game's fork handlers never learn of them, and each is a
// child of the keeper. The keeper sees to the contents of files, and the host to the terminal.
#include "shim.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OPEN_FILES = 64
};

// Copies of a process share offsets, and another copy may delete the file. So each opens it anew.
typedef struct {
    int descriptor, flags;
    off_t offset;
    char path[PATH_MAX];
} open_file_t;

static open_file_t open_files[MAX_OPEN_FILES];
static size_t open_file_count;

static bool note_file(int listing, const char *name) {
    int descriptor = (int)strtol(name, NULL, 10);
    struct stat status;
    if (*name == '.' || descriptor == listing || fstat(descriptor, &status) < 0 ||
        !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return true;
    if (open_file_count == MAX_OPEN_FILES || status.st_nlink == 0)
        return false;
    open_file_t *file = &open_files[open_file_count++];
    file->descriptor = descriptor;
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

static void reopen(const open_file_t *file) {
    int opened = open(file->path, file->flags);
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

bool freeze_copy(void) {
    if (has_threads() || !note_open_files()) {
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
