#include "tasks.h"

#include "macros.h"
#include "next.h"
#include "real.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bool has_threads(void) {
    struct stat tasks; // the folder has two links, and one for each thread
    return !__libc_single_threaded && stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3;
}

bool has_children(void) {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void read_text(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : NEXT(read)(file, text, room - 1);
    text[max64(0, size)] = '\0';
    real_close(file);
}

// `path` is a stat file under /proc. The state R is runnable, and D waits for a disk.
static bool is_running(const char *path) {
    char status[64]; // the state follows an id, and a name of up to 16 bytes
    read_text(path, status, sizeof status);
    const char *name_end = strrchr(status, ')');
    return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

bool is_thread_running(pid_t thread) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread);
    return is_running(path);
}

// Not with opendir, which allocates.
int count_running_threads(void) {
    _Alignas(struct dirent64) char entries[4096];
    int tasks = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int count = 0;
    for (ssize_t size; (size = getdents64(tasks, entries, sizeof entries)) > 0;) {
        const struct dirent64 *entry = NULL;
        for (ssize_t at = 0; at < size; at += entry->d_reclen) {
            entry = (const struct dirent64 *)&entries[at];
            pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            count += thread && is_thread_running(thread);
        }
    }
    real_close(tasks);
    return count;
}

// NOLINTNEXTLINE(misc-no-recursion): processes nest
bool has_running_descendant(long thread) {
    char path[64];
    char children[256];
    snprintf(path, sizeof path, "/proc/%ld/task/%ld/children", thread, thread);
    read_text(path, children, sizeof children);
    char *rest = children;
    for (long child; (child = strtol(rest, &rest, 10));) {
        snprintf(path, sizeof path, "/proc/%ld/stat", child);
        if (is_running(path) || has_running_descendant(child))
            return true;
    }
    return false;
}
