#include "keeper.h"

#include "../shim/channel.h"
#include "areas.h"
#include "calls.h"
#include "family.h"
#include "launch.h"
#include "program.h"
#include "refusals.h"
#include "sandbox.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SETTLING_TRIES = 1000, // of up to a millisecond each
    CALM_LOOKS = 3,
    PROGRAM_MS = 500 // after this long, a program is what the game's step waits for
};

static pid_t frozen[SLOT_COUNT];
static struct pollfd listener = {-1, POLLIN, 0}; // of calls.h
static atomic_bool *awaits_end_of_step;          // shared with the host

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

// What a program prints in the background must reach the screen in the same step of every run.
static void let_programs_settle(void) {
    // Several times in a row, since a process may wake one that was already counted as asleep.
    for (int tries = 0, calm = 0; calm < CALM_LOOKS && tries < SETTLING_TRIES; tries++) {
        bool busy = is_family_busy();
        if (poll(&listener, 1, busy ? 1 : 0) > 0) {
            serve_call(&listener, NULL);
            busy = true;
        }
        calm = busy ? 0 : calm + 1;
    }
}

static void end_step(void) {
    if (started_program())
        let_programs_settle();
    forget_started_program();
    withdraw_refusal();
    *awaits_end_of_step = false;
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
        break;
    case TASK_END_STEP:
        end_step();
    }
    return true;
}

static void serve(int line) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    int signals = must(signalfd(-1, &children, SFD_CLOEXEC), "watch the game");
    for (;;) {
        struct pollfd watched[] = {{line, POLLIN, 0}, {signals, POLLIN, 0}, listener};
        int ready = poll(watched, COUNT_OF(watched), started_program() ? PROGRAM_MS : -1);
        if (ready < 0 && errno != EINTR)
            return;
        if (ready == 0 && is_alive(started_program()))
            blame_started_program();
        if ((listener.revents = watched[2].revents))
            serve_call(&listener, awaits_end_of_step);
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

    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    launch.keeper = ends[1];
    pid_t game = must(fork(), "start the game");
    if (game == 0)
        become_game(options, &launch);
    close(launch.channel);
    close(launch.keeper);
    listener.fd = receive_listener(options, ends[0]);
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
    awaits_end_of_step = mmap(NULL, sizeof *awaits_end_of_step, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    must(awaits_end_of_step == MAP_FAILED ? -1 : 0, "share memory with the keeper");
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

bool keeper_awaits_end_of_step(void) {
    return *awaits_end_of_step;
}
