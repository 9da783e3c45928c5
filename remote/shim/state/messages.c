#include "messages.h"

#include "../base/macros.h"
#include "../base/real.h"
#include "../channel.h"
#include "../complaints.h"
#include "settings.h"
#include "virtual_time.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

void tell_host(news_kind_t kind, int64_t value) {
    news_t news = {.kind = kind, .pid = real_pid(), .value = value, .now = clock_now()};
    while (send(settings()->channel, &news, sizeof news, MSG_NOSIGNAL) < 0)
        if (errno != EINTR)
            _exit(0); // the host is gone, and with it the player
}

order_t next_order(void) {
    order_t order;
    ssize_t size = 0;
    while ((size = recv(settings()->channel, &order, sizeof order, 0)) < 0 && errno == EINTR)
        continue;
    if (size != sizeof order)
        _exit(0);
    return order;
}

void receive_text(char *text, size_t room) {
    ssize_t size = 0;
    while ((size = recv(settings()->channel, text, room - 1, 0)) < 0 && errno == EINTR)
        continue;
    text[max64(size, 0)] = '\0';
}

void discard_unread_orders(void) {
    order_t order;
    while (recv(settings()->channel, &order, sizeof order, MSG_DONTWAIT) > 0)
        continue;
}

void send_log(int descriptor, const char *text, size_t size) {
    news_t news = {.kind = NEWS_LOGGED, .value = descriptor};
    for (size_t at = 0; at < size; at += LOGGED_BYTES) {
        size_t part = size - at < LOGGED_BYTES ? size - at : LOGGED_BYTES;
        struct iovec parts[] = {{&news, sizeof news}, {(char *)text + at, part}};
        struct msghdr packet = {.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)};
        while (sendmsg(settings()->channel, &packet, MSG_NOSIGNAL) < 0 && errno == EINTR)
            continue;
    }
}
