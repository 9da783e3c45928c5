// Copies Lua's values. No metamethod runs. Each function takes a place on our own thread's stack.
//
// A local of a file lives on as an upvalue of the functions that use it. So each function that is
// met adds its upvalues to the variables, as "file::name".
#ifndef SHIM_INTERPRETERS_LUA_VALUES_H
#define SHIM_INTERPRETERS_LUA_VALUES_H

#include "copy.h"
#include "lua_api.h"
#include "request.h"

void begin_lua_values(lua_t *thread, bool with_upvalues);

void mark_as_library(int index); // that table is then not looked into
bool is_library(int index);

copied_t copy_lua_value(int index); // a table is only announced
void copy_announced_lua_values(void);

// Writes "ui.menu" for a function in ui/menu.lua. False if it comes from no file of the game's.
bool name_file_of(const lua_debug_t *function, char name[LONGEST_NAME]);

#endif
