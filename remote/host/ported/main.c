// doubletake-sandbox: runs a game that serves the protocol itself in the host's sandbox.
//
//     doubletake-sandbox [--folder DIR] [--private DIR] [--share DIR] -- PROGRAM [ARG]...
//
// It takes the host's options, but --folder only names the game's own folder: the game starts in
// ours. This process becomes the game, so its id, its signals and its exit status are the game's.
// The keeper is its sibling, which our parent reaps, and ends when the last of the game has.
#include "../calls.h"
#include "../sandbox.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static void pass_turn(int line) {
    send(line, "", 1, MSG_NOSIGNAL);
}

static void await_turn(int line) {
    char ignored = 0;
    if (recv(line, &ignored, 1, 0) != 1)
        _exit(EXIT_CANNOT_DRIVE); // the other side has said why
}

static _Noreturn void keep(const options_t *options, int line) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL); // what is sent to the game's group reaches us too
    await_turn(line);
    if (!options->unconfined)
        furnish_ported_sandbox(options);
    pass_turn(line);
    struct pollfd listener = {receive_listener(options, line), POLLIN, 0};
    while (listener.fd >= 0)
        if (poll(&listener, 1, -1) > 0)
            serve_call(&listener, NULL);
    _exit(0);
}

int main(int argc, char **argv) {
    static options_t options;
    options = parse_options(argc, argv);
    options.ported = options.allows_network = options.allows_programs = true;
    char start[PATH_MAX];
    must(getcwd(start, sizeof start) ? 0 : -1, "name the working folder");

    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    pid_t keeper = fork_into_sandbox(&options);
    close(ends[keeper == 0 ? 0 : 1]);
    if (keeper == 0)
        keep(&options, ends[1]);

    if (options.unconfined)
        prctl(PR_SET_PTRACER, keeper); // it reads the paths of our calls
    else
        map_user_of(keeper);
    pass_turn(ends[0]);
    await_turn(ends[0]);
    if (!options.unconfined)
        join_sandbox(keeper);
    must(chdir(start), "return to the working folder");
    watch_calls(&options, ends[0]);
    execvp(options.command[0], options.command);
    give_up("cannot run %s: %s", options.command[0], strerror(errno));
}
