// The way into this layer for a game that stands still.
#ifndef SHIM_INTERPRETERS_INTERPRETERS_H
#define SHIM_INTERPRETERS_INTERPRETERS_H

#include "../channel.h"

// Returns the host's next order but for ORDER_COPY, which it carries out by itself.
order_t next_order_to_game(void);

#endif
