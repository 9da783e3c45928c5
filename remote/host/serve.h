// The host's one loop: get an input, play it, look at the game.
#ifndef SERVE_H
#define SERVE_H

#include "host.h"

// Returns when the game has ended, or `stop` is set. The inputs come from the harness, unless the
// game is unattended: then it has no server, and only time passes.
void serve(host_t *host);

#endif
