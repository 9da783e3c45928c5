#include "keeper.h"

#include "../shim/channel.h"
#include "family.h"
#include "launch.h"
#include "program.h"
#include "sandbox.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t frozen[SLOT_COUNT];

static void report(int line, report_t news) {
    send(line, &news, sizeof news, MSG_NOSIGNAL);
}

static void reap(int line, int signals) {
    struct signalfd_siginfo ignored;
    must((int)read(signals, &ignored, sizeof ignored), "watch the game");
    int status = 0;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
        if (WIFSTOPPED(status)) // it suspended itself, and there is no shell to type `fg` in
            kill(child, SIGCONT);
        else
            report(line, (report_t){REPORT_ENDED, child, status});
        for (int slot = 0; slot < SLOT_COUNT && !WIFSTOPPED(status); slot++)
            if (frozen[slot] == child)
                frozen[slot] = 0;
    }
}

static bool perform(task_t task) {
    switch (task.kind) {
    case TASK_KEEP:
        if (frozen[task.slot])
            kill(frozen[task.slot], SIGKILL);
        frozen[task.slot] = task.pid;
        return save_folders(task.slot);
    case TASK_THAW:
        errno = ESRCH;
        return frozen[task.slot] && restore_folders(task.slot) &&
               kill(frozen[task.slot], THAW_SIGNAL) == 0;
    case TASK_INSPECT:
        check_for_stall();
    }
    return true;
}

static void serve(int line) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    int signals = must(signalfd(-1, &children, SFD_CLOEXEC), "watch the game");
    struct pollfd watched[] = {{line, POLLIN, 0}, {signals, POLLIN, 0}};
    while (poll(watched, COUNT_OF(watched), -1) > 0 || errno == EINTR) {
        if (watched[1].revents)
            reap(line, signals);
        if (!watched[0].revents)
            continue;
        task_t task;
        if (recv(line, &task, sizeof task, 0) != sizeof task)
            return;
        report(line, (report_t){REPORT_DONE, .value = perform(task) ? 0 : errno});
    }
}

static _Noreturn void keep(const options_t *options, launch_t launch, int line) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL); // Ctrl+C reaches us too

    // If the game led the session, the terminal would hang up when it made way for a snapshot.
    must(setsid(), "start a session");
    must(ioctl(launch.terminal, TIOCSCTTY, 0), "take the terminal");
    must(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
    launch.home = furnish_sandbox(options, launch.program, launch.terminal);

    pid_t game = must(fork(), "start the game");
    if (game == 0)
        become_game(options, &launch);
    close(launch.channel);
    report(line, (report_t){REPORT_STARTED, .pid = game});
    serve(line);

    // In a namespace of our own, the kernel would see to this.
    if (options->unconfined) {
        kill_family();
        clear_sandbox();
    }
    _exit(0);
}

pid_t start_keeper(const options_t *options, int terminal, int channel, int *line) {
    add_games_to_path();
    char *program = find_program(options->command[0], options->folder);
    check_preloadable(program, options->command[0]);
    char *shim = find_shim(options->sdl);

    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    pid_t keeper = fork_into_sandbox(options);
    if (keeper == 0) {
        close(ends[0]);
        keep(options, (launch_t){program, shim, .terminal = terminal, .channel = channel}, ends[1]);
    }
    close(ends[1]);
    free(program);
    free(shim);
    *line = ends[0];
    return keeper;
}
