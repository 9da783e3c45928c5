#include "launch.h"

#include "coverage.h"
#include "sandbox/calls.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CHANNEL_DESCRIPTOR = 200 // beyond those that scripts redirect
};

static void set_number(const char *variable, uint64_t number) {
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);
    setenv(variable, text, true);
}

static void preload(const char *shim) {
    const char *others = getenv("LD_PRELOAD");
    g_autofree char *list =
        others && *others ? g_strconcat(shim, ":", others, NULL) : g_strdup(shim);
    setenv("LD_PRELOAD", list, true);
}

static void set_environment(const options_t *options, const launch_t *launch) {
    static const char *const of_the_user[] = {"COLUMNS",
                                              "LINES",
                                              "COLORTERM",
                                              "TERMCAP",
                                              "DISPLAY",
                                              "WAYLAND_DISPLAY",
                                              "MAIL",
                                              "PAGER",
                                              "EDITOR",
                                              "VISUAL",
                                              "OLDPWD",
                                              "XDG_CONFIG_HOME",
                                              "XDG_DATA_HOME",
                                              "XDG_STATE_HOME",
                                              "XDG_CACHE_HOME",
                                              "XDG_RUNTIME_DIR",
                                              "DOUBLETAKE_ENDPOINT"};
    for (size_t i = 0; i < COUNT_OF(of_the_user); i++)
        unsetenv(of_the_user[i]);
    setenv("HOME", launch->home, true);
    setenv("TMPDIR", launch->home, true);
    setenv("PWD", options->sandbox.folder, true);
    setenv("USER", PLAYER_NAME, true);
    setenv("LOGNAME", PLAYER_NAME, true);
    setenv("SHELL", "/bin/sh", true);
    setenv("TERM", "xterm-256color", true);
    setenv("LANG", "C.UTF-8", false);
    setenv("TZ", "UTC", false);
    setenv("ESCDELAY", "25", true);          // or curses would hold Esc back until ten keys later
    setenv("PERL_PERTURB_KEYS", "0", false); // or addresses would decide the order of its hashes
    // A game with several front ends must settle for the terminal.
    setenv("SDL_VIDEODRIVER", "none", true);
    setenv("SDL_AUDIODRIVER", "none", true);

    struct stat terminal;
    must(fstat(launch->terminal, &terminal), "examine the terminal");
    set_number(ENV_TERMINAL, terminal.st_rdev);
    set_number(ENV_CHANNEL, CHANNEL_DESCRIPTOR);
    set_number(ENV_SUPERVISOR, (uint64_t)getppid());
    set_number(ENV_SEED, options->seed);
    preload(launch->shim);
    if (options->coverage)
        setenv(ENV_COVERAGE, options->coverage, true);
    if (launch->desc->on_stop)
        set_number(ENV_STOPS, launch->desc->last_occasion);
    if (launch->desc->set_environment)
        launch->desc->set_environment(launch->desc->display, launch->shim);
}

static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void become_game(const options_t *options, const launch_t *launch) {
    set_environment(options, launch);
    if (chdir(options->sandbox.folder) < 0)
        give_up("the game cannot start in %s: %s", options->sandbox.folder, strerror(errno));
    reset_signals();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    personality(ADDR_NO_RANDOMIZE); // some games seed themselves from an address
    watch_calls(&options->sandbox,
                launch->supervisor); // from now on setgid is ignored, and LD_PRELOAD is not

    // A descriptor that our own parent left open would be a way out.
    syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    int log = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    must(dup2(launch->channel, CHANNEL_DESCRIPTOR), "pass on the channel");
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        must(dup2(launch->terminal, standard), "pass on the terminal");
    execvp(launch->program, options->command);

    int cause = errno;
    dup2(log, STDERR_FILENO);
    give_up("cannot run %s: %s%s", launch->program, strerror(cause),
            cause == ENOENT ? "; is its interpreter installed?" : "");
}
