// A game's screen as the protocol's JSON.
#ifndef DT_SCREEN_H
#define DT_SCREEN_H

#include "buffer.h"
#include "doubletake.h"

void dt_put_screen(dt_buffer_t *out, const dt_screen_t *screen, bool with_colours);

#endif
