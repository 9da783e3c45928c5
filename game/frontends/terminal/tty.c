#include "frontends/terminal/tty.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

#include "frontends/terminal/terminfo.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

enum {
    SEQUENCE_MAX = 256,
    CRASH_STACK_BYTES = 1 << 16,
};

// The first few are noted for tty_wait to act on. The rest end the process.
static const int signals[] = {SIGINT,  SIGTERM, SIGHUP,  SIGTSTP, SIGCONT, SIGWINCH, SIGQUIT,
                              SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP,  SIGSYS,
                              SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
enum {
    NOTED_SIGNAL_COUNT = 6,
    SIGNAL_COUNT = sizeof signals / sizeof *signals,
};

typedef struct {
    char bytes[SEQUENCE_MAX];
    size_t length;
} sequence_t;

static struct {
    struct termios modes; // as found
    struct sigaction actions[SIGNAL_COUNT];
    sequence_t enter, leave; // made in advance: a signal handler cannot call terminfo
    FILE *held_file;
    int held, real_stderr; // descriptors, while held_file is open
    volatile sig_atomic_t taken, quit, suspend, resumed, resized;
} tty;

static void write_all(int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t written = write(descriptor, bytes, length);
        if (written >= 0) {
            bytes += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            tty.quit = true; // the terminal is gone
            return;
        }
    }
}

void tty_write(const char *bytes, size_t length) {
    write_all(STDOUT_FILENO, bytes, length);
}

static void release_stderr(void) {
    dup2(tty.real_stderr, STDERR_FILENO);
    lseek(tty.held, 0, SEEK_SET);
    char text[512];
    for (ssize_t length = 0; (length = read(tty.held, text, sizeof text)) > 0;) {
        write_all(STDERR_FILENO, text, (size_t)length);
    }
    if (ftruncate(tty.held, 0) == 0) {
        lseek(tty.held, 0, SEEK_SET);
    }
}

static void take_screen(void) {
    struct termios raw = tty.modes;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN);
    raw.c_iflag &= ~(tcflag_t)(IXON | ICRNL);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    // In the background this call stops the process, before it has drawn over anything.
    while (tcsetattr(STDIN_FILENO, TCSADRAIN, &raw) != 0) {
        if (errno != EINTR || tty.quit) {
            tty.quit = true;
            return;
        }
    }
    tty.taken = true;
    tty_write(tty.enter.bytes, tty.enter.length);
    if (tty.held_file) {
        dup2(tty.held, STDERR_FILENO);
    }
}

// Safe in a signal handler.
static void give_screen_back(void) {
    if (tty.taken) {
        tty.taken = false;
        tty_write(tty.leave.bytes, tty.leave.length);
        tcsetattr(STDIN_FILENO, TCSANOW, &tty.modes);
        if (tty.held_file) {
            release_stderr();
        }
    }
}

static void restore_signals(void) {
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &tty.actions[i], NULL);
    }
}

static void die_of_signal(int number) {
    give_screen_back();
    restore_signals();
    (void)raise(number);
}

static void note_signal(int number) {
    switch (number) {
    case SIGTSTP:
        tty.suspend = true;
        break;
    case SIGCONT:
        tty.resumed = true;
        break;
    case SIGWINCH:
        tty.resized = true;
        break;
    default:
        if (number == SIGINT && tty.quit) {
            die_of_signal(number); // a second Ctrl+C ends even a game that hangs
        }
        tty.quit = true;
    }
}

static void catch_signals(void) {
    static char crash_stack[CRASH_STACK_BYTES]; // the crash may be that the stack ran out
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
        sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL);
    }
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        struct sigaction action = {
            .sa_handler = i < NOTED_SIGNAL_COUNT ? note_signal : die_of_signal,
            .sa_flags = SA_ONSTACK,
        };
        sigemptyset(&action.sa_mask);
        sigaction(signals[i], NULL, &tty.actions[i]);
        if (tty.actions[i].sa_handler != SIG_IGN) { // as under nohup
            sigaction(signals[i], &action, NULL);
        }
    }
}

static void put_enter(FILE *out) {
    terminfo_put(out, "smcup");
    terminfo_put(out, "smkx");
    terminfo_put(out, "civis");
    if (terminfo_is("xterm")) {
        (void)fputs("\033[?1035l", out); // or with NumLock on, the numpad sends top-row digits
    }
}

static void put_leave(FILE *out) {
    if (terminfo_is("xterm")) {
        (void)fputs("\033[?1035h", out);
    }
    terminfo_put(out, "sgr0");
    terminfo_put(out, "cnorm");
    terminfo_put(out, "rmkx");
    terminfo_put(out, terminfo_string("rmcup") ? "rmcup" : "clear");
}

static bool prepare(sequence_t *sequence, void (*put)(FILE *)) {
    FILE *out = fmemopen(sequence->bytes, sizeof sequence->bytes, "w");
    if (!out) {
        return false;
    }
    put(out);
    long length = fflush(out) == 0 ? ftell(out) : -1;
    sequence->length = (size_t)length;
    return fclose(out) == 0 && length >= 0;
}

bool tty_open(backend_error_t *error) {
    if (tcgetattr(STDIN_FILENO, &tty.modes) != 0 || !prepare(&tty.enter, put_enter) ||
        !prepare(&tty.leave, put_leave) || atexit(give_screen_back) != 0) {
        (void)snprintf(error->text, sizeof error->text,
                       "the terminal cannot be set up (%s). Try --backend reader.",
                       strerror(errno));
        return false;
    }
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_set_death_callback(give_screen_back); // it leaves by _exit
#endif
    tty.held_file = isatty(STDERR_FILENO) ? tmpfile() : NULL;
    if (tty.held_file) {
        tty.held = fileno(tty.held_file);
        tty.real_stderr = dup(STDERR_FILENO);
    }
    tty.quit = tty.suspend = tty.resumed = tty.resized = false;
    catch_signals();
    take_screen();
    return true;
}

void tty_close(void) {
    give_screen_back();
    restore_signals();
    if (tty.held_file) {
        close(tty.real_stderr);
        (void)fclose(tty.held_file);
        tty.held_file = NULL;
    }
}

static void suspend(void) {
    give_screen_back();
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    (void)raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    tty.resumed = true; // even if no shell was there to stop for
}

static bool await_input(int timeout_ms) {
    // Blocked until pselect sleeps, so that none can slip in between the test and the sleep.
    sigset_t noted;
    sigset_t usual;
    sigemptyset(&noted);
    for (int i = 0; i < NOTED_SIGNAL_COUNT; i++) {
        sigaddset(&noted, signals[i]);
    }
    sigprocmask(SIG_BLOCK, &noted, &usual);
    int ready = 0;
    if (!tty.quit && !tty.suspend && !tty.resumed && !tty.resized) {
        fd_set input;
        FD_ZERO(&input);
        FD_SET(STDIN_FILENO, &input);
        struct timespec timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000000L};
        ready = pselect(STDIN_FILENO + 1, &input, NULL, NULL,
                        timeout_ms == WAIT_FOREVER ? NULL : &timeout, &usual);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return ready > 0;
}

tty_news_t tty_wait(int timeout_ms) {
    bool readable = await_input(timeout_ms);
    if (tty.suspend) {
        tty.suspend = false;
        suspend();
    }
    if (tty.quit) {
        return TTY_QUIT;
    }
    if (tty.resumed) {
        if (tcgetpgrp(STDIN_FILENO) == getpgrp()) {
            give_screen_back(); // after SIGSTOP it is still ours, but the shell has reset its modes
        }
        take_screen();
        tty.resumed = false;
        return TTY_REDRAW;
    }
    if (tty.resized) {
        tty.resized = false;
        return TTY_REDRAW;
    }
    return readable ? TTY_INPUT : TTY_NOTHING;
}
