#ifndef COMEDOWN_UI_PALETTE_H
#define COMEDOWN_UI_PALETTE_H

#include "ui/backend.h"

#define RGB(red, green, blue) (((red) << 16) | ((green) << 8) | (blue))

enum {
    COLOUR_BLACK = RGB(0, 0, 0),
    COLOUR_WHITE = RGB(255, 255, 255),
    COLOUR_RED = RGB(208, 70, 72),
    COLOUR_YELLOW = RGB(218, 212, 94),
    COLOUR_ORANGE = RGB(255, 136, 11),
    COLOUR_GREY = RGB(117, 113, 97),
    COLOUR_CYAN = RGB(109, 194, 202),
    COLOUR_PALE_BLUE = RGB(204, 220, 255),
    COLOUR_PINK = RGB(255, 207, 207),
    COLOUR_DARK_GREEN = RGB(0, 134, 7),
    COLOUR_OLIVE_GREEN = RGB(109, 170, 44),
    COLOUR_GREEN = RGB(53, 178, 58),
    COLOUR_BROWN = RGB(113, 78, 52),
    COLOUR_CHARTREUSE = RGB(127, 255, 0),
    COLOUR_VIOLET = RGB(138, 43, 226),
    COLOUR_MINOR_TEXT = RGB(170, 166, 156),

    BACKGROUND_LIT = RGB(39, 25, 14),
    BACKGROUND_DIM = RGB(41, 39, 41),
    BACKGROUND_GLOW = RGB(48, 52, 109),
    BACKGROUND_DIALOG = RGB(28, 27, 40),
    BACKGROUND_BAR = RGB(68, 65, 68),
};

// `from` + (`to` - `from`) * `elapsed` / `duration`, in each channel.
static inline colour_t colour_blend(colour_t from, colour_t to, int elapsed, int duration) {
    colour_t blend = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int a = (int)(from >> shift & 0xFF);
        int b = (int)(to >> shift & 0xFF);
        blend |= (colour_t)(a + (b - a) * elapsed / duration) << shift;
    }
    return blend;
}

// `percent` of each channel. Red and blue, set 32 bits apart, share one multiplication.
static inline colour_t colour_scale(colour_t colour, int percent) {
    uint64_t factor = (uint32_t)percent * 65536 / 100 + 1; // rounded up, which is exact for 8 bits
    uint64_t red_blue = ((uint64_t)(colour & 0xFF0000) << 16 | (colour & 0xFF)) * factor;
    uint64_t green = (colour & 0xFF00) * factor;
    return (colour_t)((red_blue >> 32 & 0xFF0000) | (green >> 16 & 0xFF00) |
                      (red_blue >> 16 & 0xFF));
}

#endif
