#include "lua_api.h"

#include <dlfcn.h>

enum {
    REGISTRY_IN_5_1 = -10000,
    REGISTRY_LATER = -1001000
};

lua_api_t lua;

#define FIND(result, name, old_name, ...)                                                          \
    lua.name = (__typeof__(lua.name))find("lua_" #name, "lua_" #old_name, &missing);

static void *find(const char *name, const char *old_name, int *missing) {
    void *found = dlsym(RTLD_DEFAULT, name);
    found = found ? found : dlsym(RTLD_DEFAULT, old_name);
    *missing += !found;
    return found;
}

bool find_lua(void) {
    int missing = 0;
    LUA_FUNCTIONS(FIND)
    lua.loadstring = (__typeof__(lua.loadstring))dlsym(RTLD_DEFAULT, "luaL_loadstring");
    lua.isinteger = (__typeof__(lua.isinteger))dlsym(RTLD_DEFAULT, "lua_isinteger");
    lua.version = dlsym(RTLD_DEFAULT, "lua_newuserdatauv") ? 504
                  : dlsym(RTLD_DEFAULT, "lua_pcallk")      ? 502
                                                           : 501;
    lua.registry = lua.version == 501 ? REGISTRY_IN_5_1 : REGISTRY_LATER;
    return !missing && lua.loadstring;
}

void pop_lua(lua_t *state, int count) {
    lua.settop(state, -count - 1);
}

const char *lua_text_at(lua_t *state, int index) {
    return lua.type(state, index) == LUA_STRING ? lua.tolstring(state, index, NULL) : NULL;
}

int first_line_of(const lua_debug_t *function) {
    if (lua.version == 501)
        return function->before_5_2.first_line;
    return lua.version < 504 ? function->before_5_4.first_line : function->latest.first_line;
}
