#include "mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTBEGIN(misc-no-recursion): folders nest

static int open_folder(int parent, const char *name) {
    return parent == -1 ? -1
                        : openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static bool look_at(int folder, const char *name, struct stat *status) {
    return folder >= 0 && fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW) == 0;
}

static const char *next_name(DIR *listing) {
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

// NULL, which lists nothing, for a folder that is absent or closed to us.
static DIR *list(int parent, const char *name) {
    int folder = open_folder(parent, name);
    return folder < 0 ? NULL : fdopendir(folder);
}

static void end_list(DIR *listing) {
    int cause = errno;
    if (listing)
        closedir(listing);
    errno = cause;
}

bool remove_tree(int folder, const char *name) {
    if (unlinkat(folder, name, 0) == 0 || errno == ENOENT)
        return true;
    DIR *listing = list(folder, name);
    for (const char *child; (child = next_name(listing));)
        remove_tree(dirfd(listing), child);
    end_list(listing);
    return unlinkat(folder, name, AT_REMOVEDIR) == 0;
}

bool copy_file(int source, int target, const char *name, const struct stat *status) {
    int to = openat(target, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    status->st_mode & ACCESSPERMS);
    if (to < 0)
        return false;
    int from = status->st_size ? openat(source, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
    ssize_t sent = 0;
    while (from >= 0 && (sent = sendfile(to, from, NULL, INT_MAX)) > 0)
        continue;
    bool copied =
        sent == 0 && futimens(to, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
    if (from >= 0)
        close(from);
    close(to);
    return copied;
}

static bool copy_link(int source, int target, const char *name) {
    char path[PATH_MAX] = "";
    return readlinkat(source, name, path, sizeof path - 1) >= 0 &&
           symlinkat(path, target, name) == 0;
}

// How an overlay's upper layer says that a file was removed.
static bool is_whiteout(const struct stat *status) {
    return S_ISCHR(status->st_mode) && status->st_rdev == 0;
}

static bool is_untouched(const struct stat *a, const struct stat *b, struct timespec epoch) {
    struct timespec time = a->st_mtim;
    return S_ISREG(a->st_mode) && S_ISREG(b->st_mode) && a->st_size == b->st_size &&
           time.tv_sec == b->st_mtim.tv_sec && time.tv_nsec == b->st_mtim.tv_nsec &&
           (time.tv_sec == epoch.tv_sec ? time.tv_nsec < epoch.tv_nsec
                                        : time.tv_sec < epoch.tv_sec);
}

static bool mirror_inside(mirror_t outer, const char *name, struct timespec epoch) {
    const int opened[] = {open_folder(outer.source, name), open_folder(outer.target, name),
                          open_folder(outer.changes, name), open_folder(outer.original, name)};
    bool done =
        opened[1] >= 0 && mirror((mirror_t){opened[0], opened[1], opened[2], opened[3]}, epoch);
    for (size_t i = 0; i < sizeof opened / sizeof *opened; i++)
        if (opened[i] >= 0)
            close(opened[i]);
    return done;
}

// Gives the target the source's entry of that name.
static bool put(mirror_t folders, const char *name, struct timespec epoch) {
    struct stat wanted;
    struct stat present = {0};
    if (!look_at(folders.source, name, &wanted))
        return true;
    if (look_at(folders.target, name, &present) && is_untouched(&wanted, &present, epoch))
        return true;
    if (S_ISDIR(wanted.st_mode) && S_ISDIR(present.st_mode))
        return mirror_inside(folders, name, epoch);
    if (present.st_mode && !remove_tree(folders.target, name))
        return false;
    if (S_ISDIR(wanted.st_mode))
        return mkdirat(folders.target, name, (wanted.st_mode & ACCESSPERMS) | S_IRWXU) == 0 &&
               mirror_inside(folders, name, epoch);
    if (S_ISREG(wanted.st_mode))
        return copy_file(folders.source, folders.target, name, &wanted);
    if (S_ISLNK(wanted.st_mode))
        return copy_link(folders.source, folders.target, name);
    bool keeps_whiteout = is_whiteout(&wanted) && folders.original < 0;
    return !keeps_whiteout || mknodat(folders.target, name, S_IFCHR, 0) == 0;
}

// Takes back a change that the source does not have.
static bool undo(mirror_t folders, const char *name, struct timespec epoch) {
    struct stat original;
    struct stat changed;
    if (!look_at(folders.original, name, &original))
        return remove_tree(folders.target, name);
    if (S_ISDIR(original.st_mode) && look_at(folders.changes, name, &changed) &&
        S_ISDIR(changed.st_mode))
        return mirror_inside(folders, name, epoch);
    return put((mirror_t){folders.original, folders.target, folders.target, -1}, name, epoch);
}

bool mirror(mirror_t folders, struct timespec epoch) {
    bool done = true;
    struct stat status;
    DIR *listing = list(folders.changes, ".");
    for (const char *name; done && (name = next_name(listing));)
        done = look_at(folders.source, name, &status) || undo(folders, name, epoch);
    end_list(listing);

    listing = list(folders.source, ".");
    for (const char *name; done && (name = next_name(listing));)
        done = put(folders, name, epoch);
    end_list(listing);
    return done;
}

// NOLINTEND(misc-no-recursion)
