// A log of random draws.
#ifndef DT_TRACE_H
#define DT_TRACE_H

#include "buffer.h"

typedef struct {
    bool on;
    dt_buffer_t draws;
} dt_trace_t;

// Where dt_trace_draw writes. It is the library's only global: a game's RNG knows no server.
extern dt_trace_t *dt_current_trace;

void dt_put_draws(dt_buffer_t *out, dt_trace_t *trace); // as a JSON list; empties the log
void dt_trace_free(dt_trace_t *trace);

#endif
