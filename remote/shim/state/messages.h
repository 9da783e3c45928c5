// The shim's end of the channel to the host. channel.h defines the messages.
#ifndef SHIM_STATE_MESSAGES_H
#define SHIM_STATE_MESSAGES_H

#include "../channel.h"

#include <stddef.h>
#include <stdint.h>

// These two end the process if the host is gone.
void tell_host(news_kind_t kind, int64_t value);
order_t next_order(void);

void receive_text(char *text, size_t room); // which follows some orders
void discard_unread_orders(void);

// Sends a copy of text that the game wrote to `descriptor`.
void send_log(int descriptor, const char *text, size_t size);

#endif
