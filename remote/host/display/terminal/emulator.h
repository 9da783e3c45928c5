// The terminal emulator: bytes from the game become cells, and keys become bytes for it.
#ifndef EMULATOR_H
#define EMULATOR_H

#include "../../options.h"

#include <doubletake.h>

typedef struct emulator emulator_t;

typedef struct {
    uint32_t glyph, fg, bg;
} cell_t;

// The hashes of one row. See row.h.
typedef struct row_summary row_summary_t;

typedef struct {
    int width, height;
    const cell_t *cells;
    const row_summary_t *rows;
    int cursor_x, cursor_y;
    bool cursor_visible;
} picture_t;

emulator_t *emulator_new(const options_t *options);
void emulator_write(emulator_t *emulator, const char *bytes, size_t size);
void emulator_press(emulator_t *emulator, const dt_key_t *key);

// What the terminal has to say to the game since the last call: keys, and answers to its queries.
const char *emulator_take_input(emulator_t *emulator, size_t *size);

picture_t emulator_picture(emulator_t *emulator); // lasts until the emulator next changes

// An emulator is one block of this many bytes. Copy them out and back to return to a moment.
size_t emulator_size(const emulator_t *emulator);

#endif
