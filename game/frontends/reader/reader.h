// The backend for players with a screen reader: keys from stdin, plain lines to stdout. It exists
// only in builds that define COMEDOWN_READER.
#ifndef COMEDOWN_FRONTENDS_READER_READER_H
#define COMEDOWN_FRONTENDS_READER_READER_H

#include "ui/app.h"

// It speaks of `app`, which must outlive it, rather than of the grid. It always opens.
backend_t reader_open(const app_t *app);

#endif
