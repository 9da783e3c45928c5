// The part of Lua's C interface that the shim uses, for LuaJIT and for Lua 5.2 to 5.4.
#ifndef SHIM_INTERPRETERS_LUA_API_H
#define SHIM_INTERPRETERS_LUA_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct lua_State lua_t;
typedef int lua_function_t(lua_t *state);

typedef struct { // lua_Debug, which begins alike in all versions
    int event;
    const char *name, *name_kind, *function_kind, *source;
    union {
        struct {
            int line, upvalue_count, first_line;
        } before_5_2;
        struct {
            int line, first_line;
        } before_5_4;
        struct {
            size_t source_size;
            int line, first_line;
        } latest;
        char unused[256];
    };
} lua_debug_t;

typedef enum {
    LUA_NIL,
    LUA_BOOLEAN,
    LUA_LIGHT_USERDATA,
    LUA_NUMBER,
    LUA_STRING,
    LUA_TABLE,
    LUA_FUNCTION,
    LUA_USERDATA,
    LUA_THREAD
} lua_type_t;

// Each line has a function's result, its name, its name in older versions, and its parameters. An
// older function takes fewer parameters, and never sees the others.
#define LUA_FUNCTIONS(X)                                                                           \
    X(int, checkstack, checkstack, lua_t *, int)                                                   \
    X(void, createtable, createtable, lua_t *, int, int)                                           \
    X(int, gc, gc, lua_t *, int, ...)                                                              \
    X(void, getfield, getfield, lua_t *, int, const char *)                                        \
    X(int, getinfo, getinfo, lua_t *, const char *, lua_debug_t *)                                 \
    X(const char *, getlocal, getlocal, lua_t *, const lua_debug_t *, int)                         \
    X(int, getmetatable, getmetatable, lua_t *, int)                                               \
    X(int, getstack, getstack, lua_t *, int, lua_debug_t *)                                        \
    X(int, gettop, gettop, lua_t *)                                                                \
    X(const char *, getupvalue, getupvalue, lua_t *, int, int)                                     \
    X(lua_t *, newthread, newthread, lua_t *)                                                      \
    X(void *, newuserdatauv, newuserdata, lua_t *, size_t, int)                                    \
    X(int, next, next, lua_t *, int)                                                               \
    X(int, pcallk, pcall, lua_t *, int, int, int, intptr_t, void *)                                \
    X(void, pushcclosure, pushcclosure, lua_t *, lua_function_t *, int)                            \
    X(void, pushlstring, pushlstring, lua_t *, const char *, size_t)                               \
    X(void, pushnil, pushnil, lua_t *)                                                             \
    X(int, pushthread, pushthread, lua_t *)                                                        \
    X(void, pushvalue, pushvalue, lua_t *, int)                                                    \
    X(void, rawget, rawget, lua_t *, int)                                                          \
    X(void, rawgeti, rawgeti, lua_t *, int, int64_t)                                               \
    X(size_t, rawlen, objlen, lua_t *, int)                                                        \
    X(void, rawseti, rawseti, lua_t *, int, int64_t)                                               \
    X(void, setfield, setfield, lua_t *, int, const char *)                                        \
    X(void, setmetatable, setmetatable, lua_t *, int)                                              \
    X(void, settop, settop, lua_t *, int)                                                          \
    X(int, toboolean, toboolean, lua_t *, int)                                                     \
    X(const char *, tolstring, tolstring, lua_t *, int, size_t *)                                  \
    X(int64_t, tointegerx, tointeger, lua_t *, int, int *)                                         \
    X(double, tonumberx, tonumber, lua_t *, int, int *)                                            \
    X(const void *, topointer, topointer, lua_t *, int)                                            \
    X(lua_t *, tothread, tothread, lua_t *, int)                                                   \
    X(int, type, type, lua_t *, int)                                                               \
    X(const char *, typename, typename, lua_t *, int)                                              \
    X(const void *, upvalueid, upvalueid, lua_t *, int, int)                                       \
    X(void, xmove, xmove, lua_t *, lua_t *, int)

#define LUA_FUNCTION_MEMBER(result, name, old_name, ...) result (*(name))(__VA_ARGS__);
typedef struct {
    LUA_FUNCTIONS(LUA_FUNCTION_MEMBER)
    int (*isinteger)(lua_t *, int); // NULL before 5.3
    int (*loadstring)(lua_t *, const char *);
    int version;  // such as 501, which LuaJIT counts as
    int registry; // its place on any stack
} lua_api_t;

extern lua_api_t lua;

bool find_lua(void); // fills in `lua`. False if a function is missing

void pop_lua(lua_t *state, int count);
const char *lua_text_at(lua_t *state, int index); // NULL unless it is a string
int first_line_of(const lua_debug_t *function);

#endif
