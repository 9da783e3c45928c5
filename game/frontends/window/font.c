#include "frontends/window/font.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_GLYPH = '!',
    LAST_GLYPH = '~',
    ATLAS_COLUMNS = 16,
    ROWS_PER_CUT = 6,
    DPI = 72, // at which a point is a pixel
};

// Text keeps the font's own shape. A thing on the map is widened a little, to suit its square.
typedef struct {
    int height_percent; // of the cell, taken by the font's em
    int width_percent;  // of the glyph's natural width
} cut_t;

enum {
    CUT_MAP,
    CUT_TEXT,
    CUT_COUNT,
};

static const cut_t cuts[CUT_COUNT] = {
    [CUT_MAP] = {.height_percent = 100, .width_percent = 120},
    [CUT_TEXT] = {.height_percent = 88, .width_percent = 100},
};

static const char *const usual_fonts[] = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSansMono-Bold.ttf",        // Debian, Ubuntu
    "/usr/share/fonts/dejavu-sans-mono-fonts/DejaVuSansMono-Bold.ttf", // Fedora
    "/usr/share/fonts/TTF/DejaVuSansMono-Bold.ttf",                    // Arch
    "/usr/share/fonts/dejavu/DejaVuSansMono-Bold.ttf",                 // Alpine, Gentoo
    "/usr/share/fonts/truetype/DejaVuSansMono-Bold.ttf",               // openSUSE
    "/usr/share/fonts/truetype/liberation/LiberationMono-Bold.ttf",
    "/usr/share/fonts/truetype/noto/NotoSansMono-Bold.ttf",
    "/System/Library/Fonts/Menlo.ttc",
};

bool font_open(font_t *font, backend_error_t *error) {
    const char *chosen = getenv("COMEDOWN_FONT");
    const char *const *paths = chosen && *chosen ? &chosen : usual_fonts;
    size_t count = paths == usual_fonts ? SDL_arraysize(usual_fonts) : 1;
    *font = (font_t){0};
    if (TTF_Init() == 0) {
        for (size_t i = 0; i < count && !font->face; i++) {
            font->face = TTF_OpenFont(paths[i], 16);
        }
        if (font->face) {
            return true;
        }
        TTF_Quit();
    }
    if (paths == usual_fonts) {
        *error = (backend_error_t){"no monospaced font was found. Install DejaVu Sans Mono "
                                   "(fonts-dejavu-core), or set COMEDOWN_FONT to a .ttf file."};
    } else {
        (void)snprintf(error->text, sizeof error->text,
                       "the font %.150s cannot be read. Set COMEDOWN_FONT to a .ttf file, or "
                       "unset it.",
                       chosen);
    }
    return false;
}

void font_close(font_t *font) {
    if (font->atlas) {
        SDL_DestroyTexture(font->atlas);
    }
    if (font->face) {
        TTF_CloseFont(font->face);
        TTF_Quit();
    }
}

static SDL_Rect square_of(int glyph, int cut, int side) {
    int index = glyph - FIRST_GLYPH;
    int row = cut * ROWS_PER_CUT + index / ATLAS_COLUMNS;
    return (SDL_Rect){index % ATLAS_COLUMNS * side, row * side, side, side};
}

static void draw_glyph(TTF_Font *face, int glyph, int cut, SDL_Surface *atlas, int side) {
    SDL_Surface *image =
        TTF_RenderGlyph_Blended(face, (Uint16)glyph, (SDL_Color){255, 255, 255, 255});
    if (!image) {
        return;
    }
    SDL_Rect square = square_of(glyph, cut, side);
    SDL_Rect place = {square.x + (side - image->w) / 2, square.y + (side - image->h) / 2, 0, 0};
    place.y -= side / 16; // out of the room kept for accents, so that tails clear the next row
    int bottom = 0;
    int top = 0;
    // Letters share a baseline, but a thing on the map stands in the middle of its cell.
    if (cut == CUT_MAP &&
        TTF_GlyphMetrics(face, (Uint16)glyph, NULL, NULL, &bottom, &top, NULL) == 0) {
        place.y = square.y + (side - (top - bottom)) / 2 - (TTF_FontAscent(face) - top);
    }
    SDL_SetClipRect(atlas, &square);
    SDL_SetSurfaceBlendMode(image, SDL_BLENDMODE_NONE);
    SDL_BlitSurface(image, NULL, atlas, &place);
    SDL_FreeSurface(image);
}

bool font_prepare(font_t *font, SDL_Renderer *renderer, int side) {
    SDL_Surface *atlas = SDL_CreateRGBSurfaceWithFormat(
        0, ATLAS_COLUMNS * side, CUT_COUNT * ROWS_PER_CUT * side, 32, SDL_PIXELFORMAT_ARGB8888);
    if (!atlas) {
        return false;
    }
    int pitch = side;
    for (int cut = 0; cut < CUT_COUNT; cut++) {
        TTF_SetFontSizeDPI(font->face, side * cuts[cut].height_percent / 100,
                           DPI * cuts[cut].width_percent / 100, DPI);
        for (int glyph = FIRST_GLYPH; glyph <= LAST_GLYPH; glyph++) {
            draw_glyph(font->face, glyph, cut, atlas, side);
        }
        if (cut == CUT_TEXT) {
            TTF_GlyphMetrics(font->face, 'M', NULL, NULL, NULL, NULL, &pitch);
        }
    }
    SDL_Texture *texture = SDL_CreateTextureFromSurface(renderer, atlas);
    SDL_FreeSurface(atlas);
    if (!texture) {
        return false;
    }
    if (font->atlas) {
        SDL_DestroyTexture(font->atlas);
    }
    font->atlas = texture;
    font->side = side;
    font->pitch = SDL_min(pitch, side);
    return true;
}

void font_draw(const font_t *font, SDL_Renderer *renderer, cell_t cell, int x, int y) {
    if (cell.glyph < FIRST_GLYPH || cell.glyph > LAST_GLYPH || cell.fg == cell.bg) {
        return;
    }
    SDL_Rect square =
        square_of(cell.glyph, cell.style & CELL_TEXT ? CUT_TEXT : CUT_MAP, font->side);
    SDL_SetTextureColorMod(font->atlas, (Uint8)(cell.fg >> 16), (Uint8)(cell.fg >> 8),
                           (Uint8)cell.fg);
    SDL_RenderCopy(renderer, font->atlas, &square, &(SDL_Rect){x, y, font->side, font->side});
}
