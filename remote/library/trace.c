#include "trace.h"

#include "doubletake.h"

enum {
    MAX_DRAWS = 20000,
    UINT64_DIGITS = 20
};

typedef struct {
    long double value;
    const char *file, *function;
    int line;
} draw_t;

dt_trace_t *dt_current_trace;

void dt_trace_draw(long double value, const char *file, int line, const char *function) {
    dt_trace_t *trace = dt_current_trace;
    if (!trace || !trace->on || trace->draws.size == MAX_DRAWS * sizeof(draw_t))
        return;
    draw_t draw = {value, file ? file : "", function ? function : "", line};
    dt_put_bytes(&trace->draws, &draw, sizeof draw);
}

void dt_put_draws(dt_buffer_t *out, dt_trace_t *trace) {
    const draw_t *draws = (const draw_t *)trace->draws.bytes;
    dt_put(out, "[");
    for (size_t i = 0; i < trace->draws.size / sizeof *draws; i++) {
        dt_put_comma(out);
        dt_put(out, "{\"file\":");
        dt_put_string(out, draws[i].file);
        dt_put(out, ",\"line\":");
        dt_put_int(out, draws[i].line);
        dt_put(out, ",\"function\":");
        dt_put_string(out, draws[i].function);
        dt_put(out, ",\"value\":\"");
        dt_put_real(out, draws[i].value, UINT64_DIGITS);
        dt_put(out, "\"}");
    }
    dt_put(out, "]");
    out->failed |= trace->draws.failed;
    dt_buffer_clear(&trace->draws);
}

void dt_trace_free(dt_trace_t *trace) {
    if (dt_current_trace == trace)
        dt_current_trace = NULL;
    dt_buffer_free(&trace->draws);
}
