// The front end that draws in a window. It exists only in builds that define COMEDOWN_WINDOW.
#ifndef COMEDOWN_FRONTENDS_WINDOW_WINDOW_H
#define COMEDOWN_FRONTENDS_WINDOW_WINDOW_H

#include "ui/backend.h"

// Fills `backend` and returns true, or fills `error`, prints nothing and leaves nothing open.
bool window_open(backend_t *backend, backend_error_t *error);

#endif
