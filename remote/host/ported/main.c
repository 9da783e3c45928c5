// doubletake-sandbox: runs a game that serves the protocol itself in the host's sandbox.
//
//     doubletake-sandbox [--folder DIR] [--private DIR] [--share DIR] -- PROGRAM [ARG]...
//
// It takes the host's options for the sandbox, but --folder only names the game's own folder: the
// game starts in ours. This process becomes the game, so its id, its signals and its exit status
// are the game's. The supervisor is its sibling, which our parent reaps, and ends when the last of
// the game has.
#include "../process/sandbox/calls.h"
#include "../process/sandbox/sandbox.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static void signal_peer(int peer) {
    send(peer, "", 1, MSG_NOSIGNAL);
}

static void wait_for_peer(int peer) {
    char ignored = 0;
    if (recv(peer, &ignored, 1, 0) != 1)
        _exit(EXIT_CANNOT_DRIVE); // the other side has said why
}

static _Noreturn void run_supervisor(const sandbox_options_t *options, int peer) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL); // what is sent to the game's group reaches us too
    wait_for_peer(peer);
    if (!options->unconfined)
        set_up_ported_sandbox(options);
    signal_peer(peer);
    struct pollfd listener = {receive_listener(options, peer), POLLIN, 0};
    while (listener.fd >= 0)
        if (poll(&listener, 1, -1) > 0)
            serve_call(&listener, NULL);
    _exit(0);
}

// Returns the game's command.
static char **parse_options(sandbox_options_t *options, int argc, char **argv) {
    static const struct option known[] = {{.name = "folder", .has_arg = required_argument},
                                          {.name = "private", .has_arg = required_argument},
                                          {.name = "share", .has_arg = required_argument},
                                          {.name = "allow", .has_arg = required_argument},
                                          {.name = "room", .has_arg = required_argument},
                                          {.name = "trace", .has_arg = required_argument},
                                          {.name = "unconfined", .has_arg = no_argument},
                                          {0}};
    *options = default_sandbox_options();
    int index = 0;
    for (int result; (result = getopt_long(argc, argv, "+:", known, &index)) != -1;) {
        if (result != 0)
            give_up("%s is not an option of the sandbox, or needs a value", argv[optind - 1]);
        set_sandbox_option(options, known[index].name, optarg);
    }
    if (optind == argc)
        give_up("name the game: doubletake-sandbox [OPTION]... -- PROGRAM [ARG]...");
    finish_sandbox_options(options);
    return &argv[optind];
}

int main(int argc, char **argv) {
    static sandbox_options_t options;
    char **command = parse_options(&options, argc, argv);
    options.ported = options.allows_network = options.allows_programs = true;
    char start[PATH_MAX];
    must(getcwd(start, sizeof start) ? 0 : -1, "name the working folder");

    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    pid_t supervisor = fork_into_sandbox(&options);
    close(ends[supervisor == 0 ? 0 : 1]);
    if (supervisor == 0)
        run_supervisor(&options, ends[1]);

    if (options.unconfined)
        prctl(PR_SET_PTRACER, supervisor); // it reads the paths of our calls
    else
        map_user_of(supervisor);
    signal_peer(ends[0]);
    wait_for_peer(ends[0]);
    if (!options.unconfined)
        join_sandbox(supervisor);
    must(chdir(start), "return to the working folder");
    watch_calls(&options, ends[0]);
    execvp(command[0], command);
    give_up("cannot run %s: %s", command[0], strerror(errno));
}
