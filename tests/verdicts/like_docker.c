// Runs a command as Docker does by default: it can make no namespace, and cannot turn ASLR off.
#include "../../remote/host/filter.h"

#include <sched.h>
#include <stdio.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct sock_filter statements[] = {
        // clang-format off
        LOAD(nr),
        IF_IS(SYS_unshare, 1), REFUSE(EPERM),
        IF_IS(SYS_clone3, 1), REFUSE(ENOSYS),
        IF_IS(SYS_clone, 4), LOAD_ARGUMENT(0), IF_HAS(CLONE_NEWUSER | CLONE_NEWNS, 1), REFUSE(EPERM), ALLOW,
        IF_IS_NOT(SYS_personality, 1), ALLOW,
        LOAD_ARGUMENT(0),
        IF_IS(0xffffffff, 1), ALLOW, // it only asks
        IF_HAS(ADDR_NO_RANDOMIZE, 1), REFUSE(EPERM),
        ALLOW,
        // clang-format on
    };
    struct sock_fprog filter = {sizeof statements / sizeof *statements, statements};
    if (argc > 1 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        execvp(argv[1], &argv[1]);
    perror("like_docker");
    return 1;
}
