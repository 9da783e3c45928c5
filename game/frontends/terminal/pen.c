#include "frontends/terminal/pen.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "frontends/terminal/terminfo.h"

enum {
    ANSI_BLACK = 0,
    ANSI_RED = 1,
    ANSI_GREEN = 2,
    ANSI_BLUE = 4,
    ANSI_WHITE = 7,
    ANSI_BRIGHT = 8,
    FIRST_CUBE_INDEX = 16, // those below follow the user's theme, so they could be anything
    FIRST_GREY_INDEX = 232,
};

typedef struct {
    int red, green, blue;
} rgb_t;

colour_depth_t pen_depth(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *claim = getenv("COLORTERM");
    int colours = terminfo_number("colors");
    if ((no_colour && *no_colour) || colours < 8 || !terminfo_string("setaf")) {
        return DEPTH_NONE;
    }
    if (colours > 256 || terminfo_flag("Tc") ||
        (claim && (strcmp(claim, "truecolor") == 0 || strcmp(claim, "24bit") == 0))) {
        return DEPTH_TRUE;
    }
    if (colours == 256) {
        return DEPTH_256;
    }
    return colours >= 16 ? DEPTH_16 : DEPTH_8;
}

static rgb_t split(colour_t colour) {
    return (rgb_t){(int)(colour >> 16 & 0xFF), (int)(colour >> 8 & 0xFF), (int)(colour & 0xFF)};
}

static rgb_t palette_entry(int index) {
    if (index >= FIRST_GREY_INDEX) {
        int grey = 8 + 10 * (index - FIRST_GREY_INDEX);
        return (rgb_t){grey, grey, grey};
    }
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    int cube = index - FIRST_CUBE_INDEX;
    return (rgb_t){levels[cube / 36], levels[cube / 6 % 6], levels[cube % 6]};
}

// Errors of hue count extra, or the fine grey ramp would win every dark colour.
static int distance(rgb_t a, rgb_t b) {
    int red = a.red - b.red;
    int green = a.green - b.green;
    int blue = a.blue - b.blue;
    int hue = (red - green) * (red - green) + (green - blue) * (green - blue) +
              (blue - red) * (blue - red);
    return red * red + green * green + blue * blue + hue;
}

static int nearest_of_256(colour_t colour) {
    int nearest = 0;
    int least = INT_MAX;
    for (int index = FIRST_CUBE_INDEX; index < 256; index++) {
        int error = distance(split(colour), palette_entry(index));
        if (error < least) {
            least = error;
            nearest = index;
        }
    }
    return nearest;
}

static int strongest(rgb_t rgb) {
    int most = rgb.red > rgb.green ? rgb.red : rgb.green;
    return most > rgb.blue ? most : rgb.blue;
}

// Goes by hue alone. Withdrawal dims the whole map, which by distance would turn it black.
static int hue_of_8(colour_t colour) {
    rgb_t rgb = split(colour);
    int most = strongest(rgb);
    int least = 255 - strongest(split(~colour));
    int range = most - least;
    if (most < 16) {
        return ANSI_BLACK;
    }
    if (range * 4 < most) {
        return ANSI_WHITE;
    }
    // Green's bar is the lower, so that brown and orange come out yellow and red means danger.
    return ((rgb.red - least) * 100 > range * 60 ? ANSI_RED : 0) |
           ((rgb.green - least) * 100 > range * 35 ? ANSI_GREEN : 0) |
           ((rgb.blue - least) * 100 > range * 50 ? ANSI_BLUE : 0);
}

// The palette's nearest to a dark glow is grey, or too pale to read on. Keep the hue instead.
static int background_of_256(cell_t cell) {
    int hue = hue_of_8(cell.bg);
    if (!(cell.style & CELL_HIGHLIGHT) || hue == ANSI_WHITE) {
        return nearest_of_256(cell.bg);
    }
    return FIRST_CUBE_INDEX + (hue & ANSI_RED ? 36 : 0) + (hue & ANSI_GREEN ? 6 : 0) +
           (hue & ANSI_BLUE ? 1 : 0);
}

static pen_t pen_of_few(cell_t cell, bool has_bright) {
    pen_t pen = {hue_of_8(cell.fg), ANSI_BLACK, cell.style & (CELL_BOLD | CELL_DIM)};
    if (pen.fg == ANSI_BLUE) {
        pen.fg |= ANSI_RED; // the palette's blue can hardly be seen on black
    }
    if (cell.style & CELL_HIGHLIGHT) {
        pen.bg = hue_of_8(cell.bg);
        if (pen.fg == pen.bg) {
            pen.fg = ANSI_BLACK;
        }
    } else if (has_bright && !(cell.style & CELL_DIM) && strongest(split(cell.fg)) >= 200) {
        pen.fg += ANSI_BRIGHT;
    }
    return pen;
}

pen_t pen_for(cell_t cell, colour_depth_t depth) {
    uint8_t bold = cell.style & CELL_BOLD;
    switch (depth) {
    case DEPTH_TRUE:
        return (pen_t){(int)cell.fg, (int)cell.bg, bold};
    case DEPTH_256:
        return (pen_t){nearest_of_256(cell.fg), background_of_256(cell), bold};
    case DEPTH_16:
    case DEPTH_8:
        return pen_of_few(cell, depth == DEPTH_16);
    case DEPTH_NONE:
        break;
    }
    return (pen_t){PEN_DEFAULT, PEN_DEFAULT, cell.style & (CELL_BOLD | CELL_DIM | CELL_HIGHLIGHT)};
}
