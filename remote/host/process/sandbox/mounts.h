// Paths and mounts, for building the sandbox.
#ifndef MOUNTS_H
#define MOUNTS_H

#include "../../support.h"

typedef struct {
    char text[sizeof "/proc/self/fd//" + 32];
} short_path_t;

short_path_t path_to(int descriptor);
int open_folder(const char *path);
bool is_within(const char *path, const char *folder); // or is that folder

// The flags are those of mount. Returns as a system call does.
int change_mount(const char *path, unsigned flags, uint64_t set, uint64_t clear);
void bind_mount(int source, const char *path, uint64_t cleared_flags);

// Makes the folder and its parents. For a folder that lay in the user's /dev/shm, which the game's
// own has replaced.
void make_mount_point(const char *path);

#endif
