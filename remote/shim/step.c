// The shim's end of the channel.
#include "stops.h"
#include "vary.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static bool has_played;
static atomic_bool host_has_word;
static int64_t deadline;

bool playing(void) {
    return has_played;
}

bool between_steps(void) {
    return host_has_word;
}

int64_t step_deadline(void) {
    return deadline;
}

void tell_host(news_kind_t kind, int64_t value) {
    news_t news = {.kind = kind, .pid = real_pid(), .value = value, .now = clock_now()};
    while (send(settings()->channel, &news, sizeof news, MSG_NOSIGNAL) < 0)
        if (errno != EINTR)
            _exit(0); // the host is gone, and with it the player
}

static order_t next_order(void) {
    order_t order;
    ssize_t size = 0;
    while ((size = recv(settings()->channel, &order, sizeof order, 0)) < 0 && errno == EINTR)
        continue;
    if (size != sizeof order)
        _exit(0);
    return order;
}

static void obey_host(bool idle) {
    tell_host(NEWS_WAITING, idle);
    for (;;) {
        order_t order = next_order();
        if (order.kind == ORDER_RESUME) {
            deadline = clock_after(order.value);
            return;
        }
        if (order.kind == ORDER_LEAVE)
            leave();
        if (order.kind == ORDER_FLUSH) {
            fflush(NULL);
            tell_host(NEWS_FLUSHED, 0);
            continue;
        }
        if (!freeze_copy())
            continue;
        // A signal to one of its threads may have ended the last copy with an order unread.
        while (recv(settings()->channel, &order, sizeof order, MSG_DONTWAIT) > 0)
            continue;
        tell_host(NEWS_WAITING, idle);
    }
}

void stop_for_host(occasion_t occasion) {
    int before = errno;
    tell_host(NEWS_STOPPED, occasion);
    next_order();
    errno = before;
}

static disturbance_t pending_disturbance(const sigset_t *blocked) {
    sigset_t pending;
    sigemptyset(&pending);
    sigpending(&pending);
    disturbance_t worst = UNDISTURBED;
    for (int signal = 1; signal < NSIG && !sigisemptyset(&pending); signal++)
        if (sigismember(&pending, signal) == 1)
            worst = later(worst, disturbance_by(signal, blocked));
    return worst;
}

disturbance_t end_step(bool idle, void (*on_resume)(void)) {
    int before = errno;
    if (!has_played)
        begin_play();
    has_played = true;

    // A handler may wait for input itself, as "Really quit?" does. It must not start in here.
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &blocked);
    host_has_word = true;
    obey_host(idle);
    host_has_word = false;
    begin_step();
    fill_stack(0);
    stack_is_due(); // again, nearer to the game
    if (on_resume)
        on_resume();
    disturbance_t disturbance = pending_disturbance(&blocked);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    errno = before;
    return disturbance;
}
