#include "lua_state.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../objects.h"
#include "../state/settings.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    WAITING_ROOM = 1 << 14 // a round figure. If more tables wait at once, the list grows
};

static lua_threads_t threads;
static void (*at_end)(void);

lua_threads_t lua_threads(void) {
    return threads;
}

// LÖVE runs the game in a coroutine, which it keeps on the main thread's stack.
lua_t *next_game_thread(int *position) {
    if ((*position)++ == 0)
        return threads.main;
    for (; *position - 1 <= lua.gettop(threads.main); ++*position) {
        lua_t *thread = lua.tothread(threads.main, *position - 1);
        if (thread && thread != threads.main)
            return thread;
    }
    return NULL;
}

static const char *hosted_program(char path[PATH_MAX]) {
    ssize_t size = hosted() ? readlink("/proc/self/exe", path, PATH_MAX - 1) : 0;
    path[max64(size, 0)] = '\0';
    return path;
}

void before_lua_ends(void (*function)(void)) {
    at_end = function;
}

static int forget_state(lua_t *state) {
    (void)state;
    if (at_end)
        at_end();
    threads = (lua_threads_t){0};
    return 0;
}

// Lua finalizes this object as it closes the state.
static void push_farewell(lua_t *ours) {
    lua.newuserdatauv(ours, 1, 0);
    lua.createtable(ours, 0, 1);
    lua.pushcclosure(ours, forget_state, 0);
    lua.setfield(ours, -2, "__gc");
    lua.setmetatable(ours, -2);
}

static void push_generator(lua_t *ours) {
    lua.getfield(ours, AT_MODULES, "math");
    lua.getfield(ours, -1, "random");
    if (!lua.getupvalue(ours, -1, 1))
        lua.pushnil(ours);
    lua.rawseti(ours, AT_WAITING, 1);
    lua.settop(ours, AT_GENERATOR - 1);
    lua.rawgeti(ours, AT_WAITING, 1);
}

// It runs on the main thread, since a hook that it sets may hold for that thread only.
static void push_probe(lua_t *state, lua_t *ours) {
    if (!getenv("DOUBLETAKE_LUA_PROBE")) {
        lua.pushnil(ours);
        return;
    }
    lua.loadstring(state, "return dofile(os.getenv('DOUBLETAKE_LUA_PROBE'))");
    if (lua.pcallk(state, 0, 1, 0, 0, NULL))
        fprintf(stderr, "doubletake's probe has failed: %s\n", lua_text_at(state, -1));
    lua.xmove(state, ours, 1);
}

// A later state belongs to another thread of the game's, unless the first has been closed.
static void catch_state(lua_t *state) {
    if (threads.main || !find_lua())
        return;
    lua_t *ours = lua.newthread(state);
    lua.setfield(state, lua.registry, "doubletake");
    lua.getfield(ours, lua.registry, "_LOADED");
    lua.getfield(ours, AT_MODULES, "_G");
    lua.createtable(ours, WAITING_ROOM, 0);
    lua.pushlstring(ours, "__mode", strlen("__mode"));
    push_generator(ours);
    push_probe(state, ours);
    push_farewell(ours);
    threads = (lua_threads_t){state, ours};
}

EXPORT void luaL_openlibs(lua_t *state) {
    void (*next)(lua_t *) = NEXT(luaL_openlibs);
    next = next ? next : (void (*)(lua_t *))find_beside(CALLER, "luaL_openlibs");
    next(state);
    char path[PATH_MAX] = "";
    if (is_lua_program(hosted_program(path)))
        catch_state(state);
}

EXPORT int doubletake_catch_lua(lua_t *state) {
    unsetenv("LUA_INIT");
    catch_state(state);
    return 0;
}

void arrange_to_catch_lua(void) {
    static char setting[PATH_MAX];
    const char *program = hosted_program(setting);
    Dl_info shim;
    if (!(is_program(program, "lua") || is_program(program, "luajit")) || getenv("LUA_INIT") ||
        !dladdr(&threads, &shim))
        return;
    snprintf(setting, sizeof setting, "LUA_INIT=package.loadlib([[%s]], 'doubletake_catch_lua')()",
             shim.dli_fname);
    putenv(setting);
}
