// Gives the harness's probe for suspects its turns in a game in Lua. Lua has no threads on which
// the probe could listen by itself. fuzz/doubletake/diagnosis/probes/shared.py describes its files.
#ifndef SHIM_INTERPRETERS_LUA_PROBE_H
#define SHIM_INTERPRETERS_LUA_PROBE_H

// Serves the probe's requests until the host has an order. Returns at once if there is no probe.
void serve_lua_probe(void);

#endif
