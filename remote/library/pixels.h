// A screen of pixels as the protocol's JSON: whole, as a hash, or coarsely, as cells.
#ifndef DT_PIXELS_H
#define DT_PIXELS_H

#include "screen.h"

// A screen without pixels counts as 0 by 0 of them.
void dt_put_pixels(dt_buffer_t *out, const dt_screen_t *screen);
void dt_put_frame_hash(dt_buffer_t *out, const dt_screen_t *screen);
void dt_put_coarse_screen(dt_buffer_t *out, const dt_screen_t *screen, dt_screen_form_t form);

#endif
