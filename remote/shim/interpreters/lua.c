#include "lua.h"

#include "../base/macros.h"
#include "lua_state.h"
#include "lua_values.h"

enum {
    STACK_ROOM = 10, // Lua gives any thread 20 places, so this allocates nothing
    GC_KILOBYTES = 3,
    GC_BYTES = 4
};

static lua_t *ours;

static bool is_library_name(const char *name) {
    static const char *const libraries[] = {"_G",        "_VERSION", "arg",    "bit",   "bit32",
                                            "coroutine", "debug",    "enet",   "ffi",   "io",
                                            "jit",       "love",     "math",   "mime",  "os",
                                            "package",   "socket",   "string", "table", "utf8"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (leads_on_from(name, strlen(name), libraries[i], strlen(libraries[i])))
            return true;
    return false;
}

static void mark_libraries(void) {
    for (lua.pushnil(ours); lua.next(ours, AT_MODULES); pop_lua(ours, 1)) {
        const char *name = lua_text_at(ours, -2);
        if (name && is_library_name(name))
            mark_as_library(-1);
    }
}

// LÖVE's table holds the game's callbacks, and they lead to the locals of its files.
static void meet_callbacks(int table) {
    for (lua.pushnil(ours); lua.next(ours, table); pop_lua(ours, 1))
        if (lua.type(ours, -1) == LUA_FUNCTION)
            copy_lua_value(table + 2);
}

static void copy_variables_in(const request_t *request, int table, bool copies_all) {
    int value = lua.gettop(ours) + 2;
    for (lua.pushnil(ours); lua.next(ours, table); pop_lua(ours, 1)) {
        const char *name = lua_text_at(ours, -2);
        int type = lua.type(ours, value);
        if (!name || !(copies_all || is_named(request, name)) ||
            (table == AT_MODULES && type != LUA_TABLE && type != LUA_FUNCTION))
            continue;
        if (strcmp(name, "love") == 0 && type == LUA_TABLE)
            meet_callbacks(value);
        bool is_foreign = type == LUA_FUNCTION || is_library(value) || is_library_name(name);
        root_kind_t own = table == AT_MODULES ? ROOT_MODULE : ROOT_GLOBAL;
        add_root(is_foreign ? ROOT_FOREIGN : own, name, copy_lua_value(value));
    }
}

static void copy_locals_of(lua_t *thread, lua_debug_t *frame) {
    char file[LONGEST_NAME];
    if (!lua.getinfo(thread, "Snf", frame))
        return;
    lua.xmove(thread, ours, 1);
    int value = lua.gettop(ours);
    copy_lua_value(value); // nothing else need lead to a running function
    pop_lua(ours, 1);
    if (!name_file_of(frame, file))
        return;
    const char *variable = NULL;
    for (int i = 1; (variable = lua.getlocal(thread, frame, i)); i++, pop_lua(ours, 1)) {
        lua.xmove(thread, ours, 1);
        char name[LONGEST_NAME];
        join_name(name, frame->name ? frame->name : file, "::", variable);
        bool is_code = lua.type(ours, value) == LUA_FUNCTION || is_library(value);
        if (*variable != '(') // those are Lua's own, such as the state of a loop
            add_root(is_code ? ROOT_FOREIGN : ROOT_LOCAL, name, copy_lua_value(value));
    }
}

static void copy_locals(lua_t *thread) {
    lua_debug_t frame;
    int depth = 0;
    while (lua.getstack(thread, depth, &frame))
        depth++;
    while (depth-- && lua.checkstack(thread, 1) && lua.getstack(thread, depth, &frame))
        copy_locals_of(thread, &frame);
}

static void copy_generator_of_math(void) {
    if (lua.type(ours, AT_GENERATOR) == LUA_USERDATA)
        add_root(ROOT_MODULE, "math.random",
                 copy_generator(lua.topointer(ours, AT_GENERATOR), lua.rawlen(ours, AT_GENERATOR)));
}

static int64_t bytes_in_use(void) {
    return 1024 * (int64_t)lua.gc(ours, GC_KILOBYTES, 0) + lua.gc(ours, GC_BYTES, 0);
}

// Lua keeps each short string only once. So a name that its code mentions takes no new memory.
static bool is_known(const char *name, size_t size) {
    int64_t before = bytes_in_use();
    lua.pushlstring(ours, name, size);
    pop_lua(ours, 1);
    return bytes_in_use() <= before;
}

bool copy_lua(const request_t *request, bool checks_names) {
    ours = lua_threads().ours;
    if (!ours || !lua.checkstack(ours, STACK_ROOM) || !begin_copy())
        return false;
    // Any function may be the one that leads to an upvalue.
    bool copies_all = request->all_globals || request->all_locals || request->names_locals;
    begin_lua_values(ours, copies_all);
    mark_libraries();
    copy_variables_in(request, AT_GLOBALS, copies_all);
    copy_variables_in(request, AT_MODULES, copies_all);
    copy_generator_of_math();
    lua_t *thread = NULL;
    for (int position = 0; copies_all && (thread = next_game_thread(&position));)
        copy_locals(thread);
    copy_announced_lua_values();
    publish_copy(checks_names ? first_unknown(request, is_known) : 0);
    return true;
}
