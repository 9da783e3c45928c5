#include "request.h"

#include "mounts.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

size_t read_callers_memory(const request_t *request, uint64_t address, void *bytes, size_t size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in another process
    struct iovec theirs = {(void *)(uintptr_t)address, size};
    ssize_t got =
        process_vm_readv((pid_t)request->pid, &(struct iovec){bytes, size}, 1, &theirs, 1, 0);
    return got < 0 ? 0 : (size_t)got;
}

bool resolve_path(const request_t *request, int folder, const char *name, path_t *path) {
    size_t room = sizeof path->text;
    int length = 0;
    if (*name == '/')
        length = snprintf(path->text, room, "%s", name);
    else if (folder == AT_FDCWD)
        length = snprintf(path->text, room, "/proc/%u/cwd/%s", request->pid, name);
    else
        length = snprintf(path->text, room, "/proc/%u/fd/%d/%s", request->pid, folder, name);
    return (size_t)length < room;
}

bool resolve_argument(const request_t *request, int folder, uint64_t address, path_t *path) {
    char name[PATH_MAX];
    name[read_callers_memory(request, address, name, sizeof name - 1)] = '\0';
    return *name && resolve_path(request, folder, name, path);
}

bool name_descriptor(int descriptor, path_t *path) {
    ssize_t length = readlink(path_to(descriptor).text, path->text, sizeof path->text - 1);
    path->text[length < 0 ? 0 : length] = '\0';
    return *path->text == '/';
}
