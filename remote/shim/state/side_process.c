#include "side_process.h"

#include "../base/next.h"
#include "../base/real.h"
#include "../channel.h"
#include "settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define OWN_PROGRAM "/proc/self/exe"

static bool is_side_program, is_fork;

// The terminal's foreground group and modes, as the game left them to a side program.
static pid_t games_group;
static struct termios games_modes;

static ino_t inode_of(const char *program) {
    struct stat status;
    return stat(program, &status) == 0 ? status.st_ino : 0;
}

static bool is_systems_program(void) {
    char path[PATH_MAX] = "";
    if (readlink(OWN_PROGRAM, path, sizeof path - 1) < 0)
        return false;
    return strncmp(path, "/usr/bin/", strlen("/usr/bin/")) == 0 ||
           strncmp(path, "/bin/", strlen("/bin/")) == 0;
}

// A game in a window has no player at its terminal, so a read there would never return.
static void close_input(void) {
    int nothing = open("/dev/null", O_RDONLY);
    dup2(nothing, STDIN_FILENO);
    real_close(nothing);
}

// A menu may start the game proper, with its own interpreter. That program is no side program.
void recognise_side_program(void) {
    struct rlimit mark;
    if (!hosted() || getrlimit(PLAYER_MARK, &mark) < 0 || mark.rlim_cur == mark.rlim_max ||
        mark.rlim_cur == inode_of(OWN_PROGRAM) || !is_systems_program())
        return;
    int before = errno;
    is_side_program = true;
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    games_group = tcgetpgrp(terminal);
    tcgetattr(terminal, &games_modes);
    real_close(terminal);
    if (!settings()->terminal && isatty(STDIN_FILENO))
        close_input();
    errno = before;
}

static _Noreturn void return_to_game(void) {
    NEXT(signal)(SIGTTOU, SIG_IGN);
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    tcsetpgrp(terminal, games_group);
    tcsetattr(terminal, TCSANOW, &games_modes);
    _exit(0);
}

static void note_fork(void) {
    is_fork = true;
}

bool is_side_process(void) {
    return is_side_program || is_fork;
}

void begin_play(void) {
    if (is_side_program)
        return_to_game();
    pthread_atfork(NULL, NULL, note_fork);
    // A script that asks a question before it starts the game, or is the game, has nothing to
    // escape to, and can do nothing without other programs.
    ino_t program = inode_of(OWN_PROGRAM);
    struct rlimit mark;
    if (program != inode_of("/bin/sh") && program != inode_of("/bin/bash") &&
        getrlimit(PLAYER_MARK, &mark) == 0)
        setrlimit(PLAYER_MARK, &(struct rlimit){program, mark.rlim_max});
}
