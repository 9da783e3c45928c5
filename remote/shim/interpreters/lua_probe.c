#include "lua_probe.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../state/settings.h"
#include "lua_state.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void call_probe(lua_threads_t threads) {
    int bottom = lua.gettop(threads.ours);
    lua.pushvalue(threads.ours, AT_PROBE);
    lua_t *thread = NULL;
    for (int position = 0; (thread = next_game_thread(&position));) {
        if (!lua.checkstack(thread, 1) || !lua.checkstack(threads.ours, 1))
            break;
        lua.pushthread(thread);
        lua.xmove(thread, threads.ours, 1);
    }
    lua.pcallk(threads.ours, lua.gettop(threads.ours) - bottom - 1, 0, 0, 0, NULL);
    lua.settop(threads.ours, bottom);
}

void serve_lua_probe(void) {
    lua_threads_t threads = lua_threads();
    if (!threads.ours || lua.type(threads.ours, AT_PROBE) != LUA_FUNCTION)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/requests", getenv("DOUBLETAKE_PROBE"));
    // It is closed again before the game runs on, so the game's own descriptors keep their numbers.
    int requests = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct pollfd watched[] = {{requests, POLLIN, 0}, {settings()->channel, POLLIN, 0}};
    char line = 0;
    while (NEXT(poll)(watched, COUNT_OF(watched), -1) > 0 && NEXT(read)(requests, &line, 1) == 1)
        call_probe(threads);
    NEXT(close)(requests);
}
