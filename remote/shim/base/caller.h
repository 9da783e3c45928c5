// Tells the game's calls from those of libraries that only serve it, such as ZeroMQ.
#ifndef SHIM_BASE_CALLER_H
#define SHIM_BASE_CALLER_H

#include <stdbool.h>

// Whether the code at `site` belongs to the game. An unknown site, NULL, counts as the game's.
bool is_game_code(const void *site);

#endif
