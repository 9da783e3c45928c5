// The process id, and signals that are sent by id. A hosted game's id comes from the seed, and any
// game's may be varied.
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/real.h"
#include "../state/progress.h"
#include "../state/seed.h"
#include "../state/settings.h"
#include "../state/side_process.h"
#include "../vary/variation.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    // Old games keep an id in a short, so a hosted game's stays below 32,768.
    LOWEST_PID = 10000,
    PID_SPREAD = 22000,
    // Outside the sandbox, a made-up id must be nobody's. Linux's own end at 1 << 22.
    BEYOND_ANY_PID = 1 << 23
};

// A child of fork must be able to tell that it is one.
static bool is_first_process(void) {
    static pid_t first;
    first = first ? first : real_pid();
    return first == real_pid();
}

static pid_t made_up_pid(int64_t shift) {
    return (pid_t)(LOWEST_PID + (seeded_word(DRAW_PID) + (uint64_t)shift) % PID_SPREAD);
}

EXPORT pid_t getpid(void) {
    int64_t shift = variation(VARY_PID, CALLER);
    // A shell passes its id to the kernel, and a fork must be able to tell that it is one.
    if (is_side_process())
        return real_pid();
    if (hosted())
        return made_up_pid(max64(0, shift));
    if (shift == UNVARIED || !is_first_process())
        return real_pid();
    return (pid_t)(BEYOND_ANY_PID + shift % BEYOND_ANY_PID);
}

static bool is_child(pid_t pid) {
    siginfo_t child;
    return waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// The real id of the process that the game means, or 0 for one that it must not signal: a made-up
// id from a lock file may be a stranger's, and the game's group holds its snapshots. This calls our
// own getpid, to learn the id that the game knows.
static pid_t addressee(pid_t pid) {
    if (!hosted())
        return pid == getpid() ? real_pid() : pid;
    if (is_side_process() && pid == made_up_pid(0))
        pid = getppid();
    if (pid == 0 || pid == getpid() || pid == -getpgrp())
        return real_pid();
    if (is_child(abs(pid)) || (pid == getppid() && pid != settings()->supervisor))
        return pid;
    return pid > 0 && !is_playing() && getsid(pid) == getsid(0) ? pid : 0;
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
