// The terminal emulator: bytes from the game become cells, and keys become bytes for it.
#ifndef DISPLAY_H
#define DISPLAY_H

#include "host.h"

#include <doubletake.h>

typedef struct display display_t;

typedef struct {
    uint32_t glyph, fg, bg;
} cell_t;

// What the cells of a row come to. See row.h.
typedef struct row_summary row_summary_t;

typedef struct {
    int width, height;
    const cell_t *cells;
    const row_summary_t *rows;
    int cursor_x, cursor_y;
    bool cursor_visible;
} picture_t;

display_t *display_new(const options_t *options);
void display_write(display_t *display, const char *bytes, size_t size);
void display_press(display_t *display, const dt_key_t *key);

// What the terminal has to say to the game since the last call: keys, and answers to its queries.
const char *display_take_input(display_t *display, size_t *size);

picture_t display_picture(display_t *display); // lasts until the display next changes

// A display is one block of this many bytes. Copy them out and back to return to a moment.
size_t display_size(const display_t *display);

#endif
