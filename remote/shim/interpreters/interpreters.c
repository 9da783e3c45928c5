#include "interpreters.h"

#include "../state/messages.h"
#include "lua.h"
#include "lua_probe.h"
#include "python.h"

order_t next_order_to_game(void) {
    static request_t request;
    for (;;) {
        serve_lua_probe();
        order_t order = next_order();
        if (order.kind != ORDER_COPY)
            return order;
        receive_request(&request);
        bool checks_names = order.value;
        tell_host(NEWS_COPIED,
                  copy_lua(&request, checks_names) || copy_python(&request, checks_names));
    }
}
