// A game's screen as the protocol's JSON.
#ifndef DT_SCREEN_H
#define DT_SCREEN_H

#include "buffer.h"
#include "doubletake.h"

typedef enum {
    DT_AS_TEXT,    // one string, which is far quicker to read than a list
    DT_AS_CELLS,   // a list of strings
    DT_AS_COLOURED // those, and lists of their colours
} dt_screen_form_t;

void dt_put_screen(dt_buffer_t *out, const dt_screen_t *screen, dt_screen_form_t form);

#endif
