// The backend for players with a screen reader: keys from stdin, plain lines to stdout. It exists
// only in builds that define COMEDOWN_READER.
#ifndef COMEDOWN_BACKEND_READER_H
#define COMEDOWN_BACKEND_READER_H

#include "ui/app.h"

// As window_open. It speaks of `app`, which must outlive it, rather than of the grid.
bool reader_open(backend_t *backend, const app_t *app, backend_error_t *error);

#endif
