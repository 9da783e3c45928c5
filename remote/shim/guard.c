// Games have shell escapes, and a bot finds them. So once a process has waited for input, it can
// start no other. Its launcher, which has not waited, is left alone.
#include "shim.h"

#include "filter.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_running(const char *program) {
    struct stat self;
    struct stat other;
    return stat("/proc/self/exe", &self) == 0 && stat(program, &other) == 0 &&
           self.st_dev == other.st_dev && self.st_ino == other.st_ino;
}

void forbid_new_programs(void) {
    // A script that asks a question before it starts the game, or is the game, has nothing to
    // escape to, and can do nothing without other programs.
    if (is_running("/bin/sh") || is_running("/bin/bash"))
        return;
    struct sock_filter statements[] = {
        // clang-format off
        LOAD_CALL,
        IF_IS(SYS_execve, 1), REFUSE(EPERM),
        IF_IS(SYS_execveat, 1), REFUSE(EPERM),
#ifdef SYS_fork
        IF_IS(SYS_fork, 1), REFUSE(EPERM),
        IF_IS(SYS_vfork, 1), REFUSE(EPERM),
#endif
        // A filter cannot see its flags. glibc then falls back on clone.
        IF_IS(SYS_clone3, 1), REFUSE(ENOSYS),
        IF_IS_NOT(SYS_clone, 1), ALLOW,
        LOAD(args[0]),
        IF_HAS(CLONE_THREAD | SNAPSHOT_MARK, 1), ALLOW,
        REFUSE(EPERM),
        // clang-format on
    };
    if (!install_filter(statements, COUNT_OF(statements)))
        abort(); // the host has installed one already, so the kernel can
}
