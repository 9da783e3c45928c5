#include "frontends/terminal/paint.h"

#include "frontends/terminal/terminfo.h"

static const pen_t plain_pen = {PEN_DEFAULT, PEN_DEFAULT, 0};

void painter_forget(painter_t *painter) {
    painter->size = (grid_size_t){0};
}

static bool same_cell(cell_t a, cell_t b) {
    return a.glyph == b.glyph && a.fg == b.fg && a.bg == b.bg && a.style == b.style;
}

static bool same_look(painted_t a, painted_t b) {
    return a.cell.glyph == b.cell.glyph && a.pen.fg == b.pen.fg && a.pen.bg == b.pen.bg &&
           a.pen.style == b.pen.style;
}

static void put_colour(const painter_t *painter, bool background, int colour, FILE *out) {
    if (painter->depth == DEPTH_TRUE) {
        (void)fprintf(out, "\033[%d;2;%d;%d;%dm", background ? 48 : 38, colour >> 16,
                      colour >> 8 & 0xFF, colour & 0xFF);
    } else {
        terminfo_put_colour(out, background ? "setab" : "setaf", colour);
    }
}

static void take_pen(painter_t *painter, pen_t pen, FILE *out) {
    if (pen.style != painter->pen.style) {
        terminfo_put(out, "sgr0"); // the only way to end a style, and it ends the colours too
        painter->pen = plain_pen;
        if (pen.style & CELL_BOLD) {
            terminfo_put(out, "bold");
        }
        if (pen.style & CELL_DIM) {
            terminfo_put(out, "dim");
        }
        if (pen.style & CELL_HIGHLIGHT) {
            terminfo_put(out, "rev");
        }
    }
    if (pen.fg != painter->pen.fg) {
        put_colour(painter, false, pen.fg, out);
    }
    if (pen.bg != painter->pen.bg) {
        put_colour(painter, true, pen.bg, out);
    }
    painter->pen = pen;
}

// Notes what a place now holds. Returns whether that looks any different.
static bool update(painted_t *shown, cell_t cell, colour_depth_t depth, bool afresh) {
    if (cell.glyph == ' ') {
        cell.fg = cell.bg; // it cannot be seen, so its fading is not worth sending
    }
    if (!afresh && same_cell(shown->cell, cell)) {
        return false;
    }
    painted_t before = *shown;
    *shown = (painted_t){cell, pen_for(cell, depth)};
    return afresh || !same_look(before, *shown);
}

void painter_paint(painter_t *painter, const grid_t *grid, FILE *out) {
    bool afresh = painter->size.width != grid->width || painter->size.height != grid->height;
    if (afresh) {
        terminfo_put(out, "sgr0");
        terminfo_put(out, "clear");
        painter->pen = plain_pen;
        painter->size = (grid_size_t){grid->width, grid->height};
    }
    bool corner_scrolls = terminfo_flag("am") && !terminfo_flag("xenl");
    for (int y = 0; y < grid->height; y++) {
        int width = corner_scrolls && y == grid->height - 1 ? grid->width - 1 : grid->width;
        int cursor = -1;
        for (int x = 0; x < width; x++) {
            painted_t *shown = &painter->shown[y][x];
            if (!update(shown, grid->cells[y * grid->width + x], painter->depth, afresh)) {
                continue;
            }
            if (x != cursor) {
                terminfo_put_move(out, x, y);
            }
            take_pen(painter, shown->pen, out);
            char glyph = shown->cell.glyph;
            (void)fputc(glyph >= ' ' && glyph <= '~' ? glyph : '?', out);
            cursor = x + 1;
        }
    }
}
