#include "mounts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

short_path_t path_to(int descriptor) {
    short_path_t path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

// Older glibc has no wrapper for mount_setattr.
int change_mount(const char *path, unsigned flags, uint64_t set, uint64_t clear) {
    uint64_t attributes[4] = {set, clear};
    return (int)syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes, sizeof attributes);
}

void bind_mount(int source, const char *path, uint64_t cleared_flags) {
    if (mount(path_to(source).text, path, NULL, MS_BIND | MS_REC, NULL) < 0 ||
        change_mount(path, 0, 0, cleared_flags) < 0)
        give_up("cannot let the game use %s: %s", path, strerror(errno));
}

void make_mount_point(const char *path) {
    char part[PATH_MAX];
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] == '/' || !path[end]) {
            snprintf(part, sizeof part, "%.*s", (int)end, path);
            mkdir(part, S_IRWXU);
        }
    }
}
