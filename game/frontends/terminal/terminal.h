// The front end that draws in a terminal. It exists only in builds that define COMEDOWN_TERMINAL.
#ifndef COMEDOWN_FRONTENDS_TERMINAL_TERMINAL_H
#define COMEDOWN_FRONTENDS_TERMINAL_TERMINAL_H

#include "ui/backend.h"

// Fills `backend` and returns true, or fills `error`, prints nothing and leaves nothing open.
bool terminal_open(backend_t *backend, backend_error_t *error);

#endif
