// Finds the variables of a game in Lua: its globals, its modules, and its running locals.
#ifndef SHIM_INTERPRETERS_LUA_H
#define SHIM_INTERPRETERS_LUA_H

#include "request.h"

bool copy_lua(const request_t *request, bool checks_names); // false if no Lua is running

#endif
