// The backend for bots: docs/protocol.md, on the same frame loop as a window, with a clock that
// moves only when a key says so. It exists only in builds that define COMEDOWN_REMOTE.
#ifndef COMEDOWN_FRONTENDS_REMOTE_REMOTE_H
#define COMEDOWN_FRONTENDS_REMOTE_REMOTE_H

#include "ui/app.h"

typedef struct remote remote_t;

// Binds the endpoint, which may be NULL for the default. `app` is lane 0, and must outlive the
// result. NULL and a problem on failure.
remote_t *remote_open(app_t *app, const char *endpoint, bool allow_network, problem_t *problem);

// Serves until lane 0 quits, or SIGINT, SIGTERM or SIGHUP arrives.
void remote_serve(remote_t *remote);

// Completes the replays of the other lanes.
void remote_close(remote_t *remote);

#endif
