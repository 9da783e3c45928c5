// The window's glyphs, drawn from outlines at exactly the size of a cell, so never scaled.
#ifndef COMEDOWN_FRONTENDS_WINDOW_FONT_H
#define COMEDOWN_FRONTENDS_WINDOW_FONT_H

#include <SDL.h>
#include <SDL_ttf.h>

#include "ui/backend.h"

typedef struct {
    TTF_Font *face;
    SDL_Texture *atlas; // white glyphs, one per square
    int side;           // of a square, in pixels
    int pitch;          // from one letter of a text to the next
} font_t;

// Opens $COMEDOWN_FONT, or else the first of the usual monospaced fonts that is installed.
bool font_open(font_t *font, backend_error_t *error);
void font_close(font_t *font);

// Draws the atlas anew for cells of `side` pixels. On failure, see SDL_GetError.
bool font_prepare(font_t *font, SDL_Renderer *renderer, int side);

// Draws the cell's glyph in the square whose corner is at `x`, `y`.
void font_draw(const font_t *font, SDL_Renderer *renderer, cell_t cell, int x, int y);

#endif
