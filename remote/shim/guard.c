// Games have shell escapes, pagers and mail commands, and a bot finds them. The sandbox makes such
// a program harmless, but the bot should not spend its keys in it. So a program of the system's
// that the game starts in mid-play ends as soon as it asks for a key, as if the player had left it.
#include "guard.h"

#include "shim.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define OWN_PROGRAM "/proc/self/exe"

enum {
    SETTLING_US = 200,
    SETTLING_TRIES = 5000 // a child that outlasts these spins, and is not waited for again
};

static bool is_side_program, is_fork;
static pid_t games_group;          // which had the terminal...
static struct termios games_modes; // ...and how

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
    close(nothing);
}

// A menu may start the game proper, with its own interpreter. That program is no side program.
__attribute__((constructor)) static void recognise_side_program(void) {
    struct rlimit mark;
    if (!hosted() || getrlimit(PLAYER_MARK, &mark) < 0 || mark.rlim_cur == mark.rlim_max ||
        mark.rlim_cur == inode_of(OWN_PROGRAM) || !is_systems_program())
        return;
    int before = errno;
    is_side_program = true;
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    games_group = tcgetpgrp(terminal);
    tcgetattr(terminal, &games_modes);
    close(terminal);
    if (!settings()->terminal && isatty(STDIN_FILENO))
        close_input();
    errno = before;
}

static _Noreturn void return_to_game(void) {
    signal(SIGTTOU, SIG_IGN);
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

static void read_text(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : NEXT(read)(file, text, room - 1);
    text[later(0, size)] = '\0';
    close(file);
}

// NOLINTNEXTLINE(misc-no-recursion): processes nest
static bool has_busy_descendant(long thread) {
    char path[64];
    char children[256];
    snprintf(path, sizeof path, "/proc/%ld/task/%ld/children", thread, thread);
    read_text(path, children, sizeof children);
    char *rest = children;
    for (long child; (child = strtol(rest, &rest, 10));) {
        char status[64]; // the state follows an id, and a name of up to 16 bytes
        snprintf(path, sizeof path, "/proc/%ld/stat", child);
        read_text(path, status, sizeof status);
        const char *name_end = strrchr(status, ')');
        if ((name_end && (name_end[2] == 'R' || name_end[2] == 'D')) || has_busy_descendant(child))
            return true;
    }
    return false;
}

void let_children_settle(void) {
    static bool spins;
    int before = errno;
    siginfo_t ended;
    if (!spins && waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0) {
        // It always pauses once, since a child that waits for the keeper looks asleep.
        int tries = 0;
        do {
            NEXT(usleep)(SETTLING_US);
            spins = ++tries == SETTLING_TRIES;
        } while (!spins && has_busy_descendant(gettid()));
    }
    errno = before;
}
