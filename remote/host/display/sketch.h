// Sketches a picture of pixels, for any display that has one.
#ifndef SKETCH_H
#define SKETCH_H

#include "display.h"

void sketch_pixels(const dt_screen_t *frame, sketch_t *sketch);

#endif
