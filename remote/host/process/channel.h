// The host's end of the socket pair to the shim. shim/channel.h defines the messages: the host
// sends orders, and the shim sends news.
#ifndef HOST_CHANNEL_H
#define HOST_CHANNEL_H

#include "../../shim/channel.h"
#include "../../shim/complaints.h"

#include <sys/types.h>

typedef struct {
    int host_end, game_end;
} channel_t;

typedef struct {
    news_t news;
    pid_t sender;            // outside the sandbox's numbering
    char text[LOGGED_BYTES]; // of NEWS_LOGGED
    size_t text_size;
} packet_t;

channel_t channel_open(void);
void channel_order(channel_t channel, order_kind_t kind, int64_t value);
void channel_send_text(channel_t channel, const char *text); // after an order that takes one
void channel_send_descriptor(channel_t channel, int descriptor);

bool channel_receive(channel_t channel, packet_t *packet); // false once the other end is closed
bool channel_has_news(channel_t channel, int wait_ms);
void channel_discard_news(channel_t channel);

#endif
