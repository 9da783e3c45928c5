// Catches the state of a hosted Lua interpreter, since Lua keeps it in no variable.
//
// All that a copy needs is made at once, in every run. So to read a game allocates nothing, and
// moves neither its objects nor its garbage collections.
#ifndef SHIM_INTERPRETERS_LUA_STATE_H
#define SHIM_INTERPRETERS_LUA_STATE_H

#include "lua_api.h"

// What lies at the bottom of the stack of our own Lua thread.
enum {
    AT_MODULES = 1, // package.loaded
    AT_GLOBALS,
    AT_WAITING,   // a list of the tables and functions that are still to be looked into
    AT_MODE_KEY,  // the string "__mode"
    AT_GENERATOR, // the state of math.random, or nil
    AT_PROBE      // the function that serves a request of the probe's, or nil
};

typedef struct {
    lua_t *main, *ours; // both are NULL while there is no state
} lua_threads_t;

lua_threads_t lua_threads(void);

// Goes through the threads on which the game runs, and then returns NULL. `position` starts at 0.
lua_t *next_game_thread(int *position);

void before_lua_ends(void (*function)(void)); // it is called while the objects are still whole

// The program `lua` has its library built in, where no hook can reach. This makes it call us.
void arrange_to_catch_lua(void);

#endif
