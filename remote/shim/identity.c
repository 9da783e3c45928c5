// Who a hosted game thinks that it is: its process id comes from the seed, and its user is always
// the same, with the private home. Any game's process id may be varied.
#include "guard.h"
#include "vary.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOWEST_PID = 10000,
    PID_SPREAD = 22000,      // old games keep one in a short
    BEYOND_ANY_PID = 1 << 23 // outside the sandbox, a made-up one must be nobody's
};

pid_t real_pid(void) {
    return NEXT(getpid)();
}

// A child of fork must be able to tell that it is one.
static bool is_first_process(void) {
    static pid_t first;
    first = first ? first : real_pid();
    return first == real_pid();
}

static pid_t made_up_pid(int64_t shift) {
    return (pid_t)(LOWEST_PID + (seeded(DRAW_PID) + (uint64_t)shift) % PID_SPREAD);
}

EXPORT pid_t getpid(void) {
    int64_t shift = variation(VARY_PID, CALLER);
    if (is_side_process()) // a shell passes its id to the kernel, and a fork must know that it is
                           // one
        return real_pid();
    if (hosted())
        return made_up_pid(later(0, shift));
    if (shift == UNVARIED || !is_first_process())
        return real_pid();
    return (pid_t)(BEYOND_ANY_PID + shift % BEYOND_ANY_PID);
}

static bool is_child(pid_t pid) {
    siginfo_t child;
    return waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// The process that the game means, or 0 for one that is not its own to signal: a made-up id from
// a lock file may be a stranger's, and the game's group holds its snapshots.
static pid_t addressee(pid_t pid) {
    if (!hosted())
        return pid == getpid() ? real_pid() : pid;
    if (is_side_process() && pid == made_up_pid(0))
        pid = getppid();
    if (pid == 0 || pid == getpid() || pid == -getpgrp())
        return real_pid();
    if (is_child(abs(pid)) || (pid == getppid() && pid != settings()->keeper))
        return pid;
    return pid > 0 && !playing() && getsid(pid) == getsid(0) ? pid : 0;
}

EXPORT int kill(pid_t pid, int sig) {
    if (!(pid = addressee(pid)) && hosted())
        return fail_with(ESRCH);
    return NEXT(kill)(pid, sig);
}

EXPORT int killpg(pid_t pgrp, int sig) {
    return hosted() ? kill(-pgrp, sig) : NEXT(killpg)(pgrp, sig);
}

EXPORT int sigqueue(pid_t pid, int sig, const union sigval val) {
    if (!(pid = addressee(pid)) && hosted())
        return fail_with(ESRCH);
    return NEXT(sigqueue)(pid, sig, val);
}

static struct passwd *player(void) {
    static struct passwd entry;
    char *home = getenv("HOME");
    entry = (struct passwd){.pw_name = PLAYER_NAME,
                            .pw_passwd = "x",
                            .pw_uid = getuid(),
                            .pw_gid = getgid(),
                            .pw_gecos = PLAYER_NAME,
                            .pw_dir = home ? home : "/",
                            .pw_shell = "/bin/sh"};
    return &entry;
}

EXPORT struct passwd *getpwuid(uid_t uid) {
    return hosted() && uid == getuid() ? player() : NEXT(getpwuid)(uid);
}

EXPORT struct passwd *getpwnam(const char *name) {
    return hosted() && strcmp(name, PLAYER_NAME) == 0 ? player() : NEXT(getpwnam)(name);
}

EXPORT int getpwuid_r(uid_t uid, struct passwd *restrict resultbuf, char *restrict buffer,
                      size_t buflen, struct passwd **restrict result) {
    if (!hosted() || uid != getuid())
        return NEXT(getpwuid_r)(uid, resultbuf, buffer, buflen, result);
    *resultbuf = *player();
    *result = resultbuf;
    return 0;
}

EXPORT int getpwnam_r(const char *restrict name, struct passwd *restrict resultbuf,
                      char *restrict buffer, size_t buflen, struct passwd **restrict result) {
    if (!hosted() || strcmp(name, PLAYER_NAME) != 0)
        return NEXT(getpwnam_r)(name, resultbuf, buffer, buflen, result);
    return getpwuid_r(getuid(), resultbuf, buffer, buflen, result);
}

EXPORT char *getlogin(void) {
    return hosted() ? PLAYER_NAME : NEXT(getlogin)();
}

EXPORT int getlogin_r(char *name, size_t name_len) {
    if (!hosted())
        return NEXT(getlogin_r)(name, name_len);
    return (size_t)snprintf(name, name_len, PLAYER_NAME) < name_len ? 0 : ERANGE;
}
