// A game that counts its keys, and waits for them in the way that its argument names.
#include <curses.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

static void set_modes(cc_t least_bytes, cc_t tenths) {
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_cc[VMIN] = least_bytes;
    modes.c_cc[VTIME] = tenths;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

// Each returns a key, or -1 to be called again.

static int by_read(void) {
    char key = 0;
    return read(STDIN_FILENO, &key, 1) == 1 ? key : -1;
}

static int by_stdio(void) {
    return getchar();
}

static int by_wide_stdio(void) {
    return (int)getwchar();
}

static int by_dev_tty(void) {
    static FILE *terminal;
    terminal = terminal ? terminal : fopen("/dev/tty", "r");
    return getc(terminal);
}

static int by_poll(void) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1) > 0 ? by_read() : -1;
}

static int by_select(void) {
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(STDIN_FILENO, &readable);
    return select(1, &readable, NULL, NULL, &(struct timeval){0, 30000}) > 0 ? by_read() : -1;
}

static int by_epoll(void) {
    struct epoll_event event = {.events = EPOLLIN};
    int instance = epoll_create1(0);
    epoll_ctl(instance, EPOLL_CTL_ADD, STDIN_FILENO, &event);
    int ready = epoll_wait(instance, &event, 1, -1);
    close(instance);
    return ready > 0 ? by_read() : -1;
}

static int by_vtime(void) {
    set_modes(0, 2);
    return by_read();
}

static int by_spinning(void) {
    fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
    return by_read();
}

static int by_napping(void) {
    usleep(16000);
    return by_spinning();
}

static int by_fionread(void) {
    int waiting = 0;
    usleep(16000);
    return ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting ? by_read() : -1;
}

static void ignore(int signal) {
    (void)signal;
}

static int by_alarm(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 20000}}, NULL);
    pause();
    return by_spinning();
}

static int by_timerfd(void) {
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){.it_value = {0, 20000000}}, NULL);
    uint64_t count = 0;
    bool rang = read(timer, &count, sizeof count) > 0;
    close(timer);
    return rang ? by_spinning() : -1;
}

static int by_curses(void) {
    if (!stdscr)
        initscr();
    cbreak();
    noecho();
    return getch();
}

static int by_curses_nodelay(void) {
    if (!stdscr)
        initscr();
    nodelay(stdscr, true);
    napms(10);
    return by_curses();
}

static void *read_into(void *key) {
    *(int *)key = by_read();
    return NULL;
}

static int by_thread(void) {
    int key = -1;
    pthread_t reader;
    pthread_create(&reader, NULL, read_into, &key);
    pthread_join(reader, NULL);
    return key;
}

// As a Go program would, whose calls no preloaded library sees.
static int unseen(void) {
    return sigwaitinfo(&(sigset_t){0}, NULL);
}

static int never(void) {
    sleep(1);
    return -1;
}

static const struct {
    const char *name;
    int (*next_key)(void);
} ways[] = {{"read", by_read},         {"stdio", by_stdio},
            {"wide", by_wide_stdio},   {"dev-tty", by_dev_tty},
            {"poll", by_poll},         {"select", by_select},
            {"epoll", by_epoll},       {"vtime", by_vtime},
            {"spinning", by_spinning}, {"napping", by_napping},
            {"fionread", by_fionread}, {"alarm", by_alarm},
            {"timerfd", by_timerfd},   {"curses", by_curses},
            {"thread", by_thread},     {"nodelay", by_curses_nodelay},
            {"unseen", unseen},        {"never", never}};

int main(int argc, char **argv) {
    size_t way = 0;
    while (argc > 1 && strcmp(ways[way].name, argv[1]) != 0)
        way++;
    setlocale(LC_ALL, "");
    set_modes(1, 0);
    for (int count = 1;; count++) {
        int key = 0;
        while ((key = ways[way].next_key()) < 0)
            continue;
        // A host that guessed from silence would stop here.
        dprintf(STDOUT_FILENO, "\033[H\033[Jthinking");
        for (volatile int work = 0; work < 1000000; work++)
            continue;
        dprintf(STDOUT_FILENO, "\033[H\033[Jkey %d is %c", count, key);
    }
}
