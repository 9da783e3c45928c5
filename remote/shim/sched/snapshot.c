#include "snapshot.h"

#include "../base/next.h"
#include "../base/tasks.h"
#include "../channel.h"
#include "../state/messages.h"
#include "../state/settings.h"
#include "breakpoints.h"
#include "open_files.h"

#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// CLONE_UNTRACED keeps debuggers off the copy.
static pid_t copy_process(int flags) {
    return (pid_t)NEXT(syscall)(SYS_clone, flags | CLONE_UNTRACED, 0, 0, 0, 0);
}

static bool is_supervisors_child(void) {
    return getppid() == settings()->supervisor;
}

// Returns only in a thawed copy. All signals are blocked.
static void stay_frozen(void) {
    close_named_files();
    sigset_t thaw;
    sigemptyset(&thaw);
    sigaddset(&thaw, THAW_SIGNAL);
    for (;;) {
        if (sigwaitinfo(&thaw, NULL) < 0)
            continue;
        disarm_reached();
        pid_t copy = copy_process(CLONE_PARENT | SIGCHLD);
        if (copy == 0)
            break;
        if (copy < 0)
            tell_host(NEWS_NOT_FROZEN, OBSTACLE_FORK);
    }
    reopen_files();
}

static bool tell_outcome(pid_t copy) {
    if (copy == 0)
        stay_frozen();
    else if (copy > 0)
        tell_host(NEWS_FROZEN, copy);
    else
        tell_host(NEWS_NOT_FROZEN, OBSTACLE_FORK);
    return copy == 0;
}

static bool freeze(void) {
    if (has_children()) {
        tell_host(NEWS_NOT_FROZEN, OBSTACLE_CHILDREN);
        return false;
    }
    if (has_threads() || !note_open_files() || !keep_contents()) {
        tell_host(NEWS_NOT_FROZEN, has_threads() ? OBSTACLE_THREADS : OBSTACLE_FILES);
        return false;
    }
    if (is_supervisors_child())
        return tell_outcome(copy_process(CLONE_PARENT | SIGCHLD));

    // Under a launcher, the copy gets to the supervisor as an orphan.
    pid_t go_between = copy_process(0);
    if (go_between < 0)
        return tell_outcome(go_between);
    if (go_between > 0) {
        waitpid(go_between, NULL, __WCLONE);
        return false;
    }
    if (!tell_outcome(copy_process(SIGCHLD)))
        _exit(0);
    return true;
}

bool freeze_copy(void) {
    forget_open_files();
    bool thawed = freeze();
    drop_contents();
    return thawed;
}

void make_way_for_copy(void) {
    // A launcher would take the end of its child for the end of the game, and carry on.
    bool stays = !is_supervisors_child();
    if (note_open_files())
        close_all_files();
    tell_host(NEWS_LEFT, 0);
    while (stays) // NOLINT(bugprone-infinite-loop)
        NEXT(pause)();
    _exit(0);
}
