#include "interpreters.h"

#include "../base/environment.h"
#include "../state/messages.h"
#include "lua.h"
#include "lua_probe.h"
#include "lua_state.h"
#include "python.h"

static request_t request;

// The host may look at a game as it exits, but by then the interpreter has been taken apart. So a
// last copy is made just before that.
static void copy_for_last_time(void) {
    if (!copy_lua(&request, false))
        copy_python(&request, false);
}

static void copy_objects(bool checks_names) {
    bool is_lua = copy_lua(&request, checks_names);
    if (!is_lua && !copy_python(&request, checks_names))
        return;
    if (number_in(ENV_STOPS, OCCASION_WAIT) != OCCASION_WAIT)
        (is_lua ? before_lua_ends : before_python_ends)(copy_for_last_time);
}

order_t next_order_to_game(void) {
    for (;;) {
        serve_lua_probe();
        order_t order = next_order();
        if (order.kind != ORDER_COPY)
            return order;
        receive_request(&request);
        copy_objects(order.value);
        tell_host(NEWS_COPIED, 0);
    }
}
