// One system call of the game's, which waits for the supervisor's answer.
#ifndef REQUEST_H
#define REQUEST_H

#include <limits.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct seccomp_notif request_t;

// With neither field set, the kernel performs the call.
typedef struct {
    int error;
    bool has_descriptor; // the call returns a copy of ours
    int descriptor;
} answer_t;

typedef struct {
    char text[PATH_MAX];
} path_t;

// Returns how many bytes there were, since the game's memory may end sooner.
size_t read_callers_memory(const request_t *request, uint64_t address, void *bytes, size_t size);

// A path by which the supervisor reaches what the game calls `name`, from its descriptor `folder`.
bool resolve_path(const request_t *request, int folder, const char *name, path_t *path);
bool resolve_argument(const request_t *request, int folder, uint64_t address, path_t *path);

bool name_descriptor(int descriptor, path_t *path);

#endif
