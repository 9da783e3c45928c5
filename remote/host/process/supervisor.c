#include "supervisor.h"

#include "descendants.h"
#include "launch.h"
#include "program.h"
#include "sandbox/areas.h"
#include "sandbox/calls.h"
#include "sandbox/refusals.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <glib.h>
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

// These were chosen by judgement, and matter only to a game that starts other programs.
enum {
    SETTLING_TRIES = 1000, // of up to a millisecond each: a program that never rests costs a second
    QUIET_LOOKS = 3,       // in a row, before all programs count as at rest
    PROGRAM_MS = 500       // after this long, a program is what the game's step waits for
};

static pid_t frozen[SLOT_COUNT];
static struct pollfd listener = {-1, POLLIN, 0}; // of calls.h
static atomic_bool *awaits_end_of_step;          // shared with the host

// ---- The supervisor's side ----------------------------------------------------------------------

static void send_report(int host, report_t report) {
    send(host, &report, sizeof report, MSG_NOSIGNAL);
}

static void reap(int host, int signals) {
    struct signalfd_siginfo ignored;
    must((int)read(signals, &ignored, sizeof ignored), "watch the game");
    int status = 0;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
        if (WIFSTOPPED(status)) { // it suspended itself, and there is no shell to type `fg` in
            kill(child, SIGCONT);
            continue;
        }
        send_report(host, (report_t){REPORT_ENDED, child, status});
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            if (frozen[slot] == child)
                frozen[slot] = 0;
    }
}

// What a program prints in the background must reach the screen in the same step of every run.
static void let_programs_settle(void) {
    // Several times in a row, since a process may wake one that was already counted as asleep.
    for (int tries = 0, quiet = 0; quiet < QUIET_LOOKS && tries < SETTLING_TRIES; tries++) {
        bool busy = is_any_descendant_busy();
        if (poll(&listener, 1, busy ? 1 : 0) > 0) {
            serve_call(&listener, NULL);
            busy = true;
        }
        quiet = busy ? 0 : quiet + 1;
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
    case TASK_SAVE:
        if (frozen[task.slot])
            kill(frozen[task.slot], SIGKILL);
        frozen[task.slot] = task.pid;
        return save_folders(task.slot);
    case TASK_RESTORE:
        errno = ESRCH;
        return frozen[task.slot] && restore_folders(task.slot) &&
               kill(frozen[task.slot], THAW_SIGNAL) == 0;
    case TASK_CHECK_FOR_STALL:
        check_for_stall();
        break;
    case TASK_END_STEP:
        end_step();
    }
    return true;
}

static void serve(int host) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    int signals = must(signalfd(-1, &children, SFD_CLOEXEC), "watch the game");
    for (;;) {
        struct pollfd watched[] = {{host, POLLIN, 0}, {signals, POLLIN, 0}, listener};
        int ready = poll(watched, COUNT_OF(watched), started_program() ? PROGRAM_MS : -1);
        if (ready < 0 && errno != EINTR)
            return;
        if (ready == 0 && is_alive(started_program()))
            report_started_program();
        listener.revents = watched[2].revents;
        if (listener.revents)
            serve_call(&listener, awaits_end_of_step);
        if (watched[1].revents)
            reap(host, signals);
        if (!watched[0].revents)
            continue;
        task_t task;
        if (recv(host, &task, sizeof task, 0) != sizeof task)
            return;
        send_report(host, (report_t){REPORT_DONE, .value = perform(task) ? 0 : errno});
    }
}

static _Noreturn void run_supervisor(const options_t *options, launch_t launch, int host) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL); // Ctrl+C reaches us too

    // If the game led the session, the terminal would hang up when it made way for a snapshot.
    must(setsid(), "start a session");
    must(ioctl(launch.terminal, TIOCSCTTY, 0), "take the terminal");
    must(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
    launch.home = set_up_sandbox(&options->sandbox, launch.program, launch.terminal);

    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    launch.supervisor = ends[1];
    pid_t game = must(fork(), "start the game");
    if (game == 0)
        become_game(options, &launch);
    close(launch.channel);
    close(launch.supervisor);
    listener.fd = receive_listener(&options->sandbox, ends[0]);
    send_report(host, (report_t){REPORT_STARTED, .pid = game});
    serve(host);

    // In a namespace of our own, the kernel would see to this.
    if (options->sandbox.unconfined) {
        kill_descendants();
        clear_sandbox();
    }
    _exit(0);
}

// ---- The host's side ---------------------------------------------------------------------------

supervisor_t supervisor_start(const options_t *options, const game_desc_t *desc, int terminal,
                              int channel) {
    add_games_to_path();
    g_autofree char *program = find_program(options->command[0], options->sandbox.folder);
    check_preloadable(program, options->command[0]);
    g_autofree char *shim = find_shim(desc->shim, desc->make_goal);

    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    awaits_end_of_step = mmap(NULL, sizeof *awaits_end_of_step, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    must(awaits_end_of_step == MAP_FAILED ? -1 : 0, "share memory with the supervisor");
    pid_t supervisor = fork_into_sandbox(&options->sandbox);
    if (supervisor == 0) {
        close(ends[0]);
        launch_t launch = {.desc = desc,
                           .program = program,
                           .shim = shim,
                           .terminal = terminal,
                           .channel = channel};
        run_supervisor(options, launch, ends[1]);
    }
    close(ends[1]);
    return (supervisor_t){supervisor, ends[0]};
}

void supervisor_stop(supervisor_t supervisor) {
    close(supervisor.socket);
    while (waitpid(supervisor.pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

void supervisor_send_task(supervisor_t supervisor, task_t task) {
    send(supervisor.socket, &task, sizeof task, MSG_NOSIGNAL);
}

report_t supervisor_read_report(supervisor_t supervisor) {
    report_t report;
    ssize_t size = 0;
    while ((size = recv(supervisor.socket, &report, sizeof report, 0)) < 0 && errno == EINTR)
        continue;
    if (size != sizeof report)
        _exit(EXIT_CANNOT_DRIVE); // the supervisor has said why
    return report;
}

bool supervisor_awaits_end_of_step(void) {
    return *awaits_end_of_step;
}
