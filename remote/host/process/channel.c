#include "channel.h"

#include "../support.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

channel_t channel_open(void) {
    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    // The kernel then names the sender of each packet, by the id that it has in our namespace.
    must(setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){true}, sizeof(int)), "set a socket");
    return (channel_t){ends[0], ends[1]};
}

void channel_order(channel_t channel, order_kind_t kind, int64_t value) {
    send(channel.host_end, &(order_t){kind, value}, sizeof(order_t), MSG_NOSIGNAL);
}

void channel_send_text(channel_t channel, const char *text) {
    send(channel.host_end, text, strlen(text) + 1, MSG_NOSIGNAL);
}

void channel_send_descriptor(channel_t channel, int descriptor) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {0};
    struct cmsghdr *header = (struct cmsghdr *)control;
    *header = (struct cmsghdr){CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_control = control, .msg_controllen = sizeof control};
    sendmsg(channel.host_end, &message, MSG_NOSIGNAL);
}

bool channel_receive(channel_t channel, packet_t *packet) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))];
    struct iovec parts[] = {{&packet->news, sizeof packet->news},
                            {packet->text, sizeof packet->text}};
    struct msghdr message = {.msg_iov = parts,
                             .msg_iovlen = COUNT_OF(parts),
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ssize_t size = recvmsg(channel.host_end, &message, 0);
    if (size < (ssize_t)sizeof packet->news)
        return false;
    struct ucred sender;
    memcpy(&sender, CMSG_DATA((struct cmsghdr *)control), sizeof sender);
    packet->sender = sender.pid;
    packet->text_size = size - sizeof packet->news;
    return true;
}

bool channel_has_news(channel_t channel, int wait_ms) {
    return poll(&(struct pollfd){channel.host_end, POLLIN, 0}, 1, wait_ms) > 0;
}

void channel_discard_news(channel_t channel) {
    news_t news;
    while (recv(channel.host_end, &news, sizeof news, MSG_DONTWAIT) > 0)
        continue;
}
