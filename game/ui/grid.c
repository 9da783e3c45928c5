#include "ui/grid.h"

#include <stdlib.h>
#include <string.h>

#include "sim/memory.h"
#include "sim/point.h"
#include "ui/palette.h"

static rect_t clip(const grid_t *grid, rect_t area) {
    int left = int_clamp(area.x, 0, grid->width);
    int top = int_clamp(area.y, 0, grid->height);
    return (rect_t){left, top, int_clamp(area.x + area.width, left, grid->width) - left,
                    int_clamp(area.y + area.height, top, grid->height) - top};
}

void grid_resize(grid_t *grid, grid_size_t size) {
    int width = int_clamp(size.width, 1, GRID_MAX_SIDE);
    int height = int_clamp(size.height, 1, GRID_MAX_SIDE);
    if (width == grid->width && height == grid->height) {
        return;
    }
    size_t count = (size_t)width * (size_t)height;
    *grid = (grid_t){width, height, memory_resize(grid->cells, count, sizeof(cell_t))};
}

void grid_free(grid_t *grid) {
    free(grid->cells);
    *grid = (grid_t){0};
}

void grid_fill(grid_t *grid, rect_t area, cell_t cell) {
    area = clip(grid, area);
    if (area.width == 0 || area.height == 0) {
        return;
    }
    cell_t *first_row = grid_at(grid, area.x, area.y);
    for (int x = 0; x < area.width; x++) {
        first_row[x] = cell;
    }
    for (int y = 1; y < area.height; y++) {
        memcpy(grid_at(grid, area.x, area.y + y), first_row, sizeof cell * (size_t)area.width);
    }
}

// Text that a panel cuts short would otherwise close up over it.
static void keep_text_off(grid_t *grid, rect_t panel) {
    int right = panel.x + panel.width;
    for (int y = panel.y; y < panel.y + panel.height; y++) {
        cell_t *row = grid_at(grid, 0, y);
        for (int x = panel.x - 1; x >= 0 && row[x].style & CELL_TEXT; x--) {
            row[x].anchor = (uint8_t)int_min(row[x].anchor, panel.x);
        }
        for (int x = right; x < grid->width && row[x].style & CELL_TEXT; x++) {
            row[x].anchor = (uint8_t)int_max(row[x].anchor, right);
        }
    }
}

void grid_clear(grid_t *grid, rect_t area, colour_t background) {
    keep_text_off(grid, clip(grid, area));
    grid_fill(grid, area,
              (cell_t){.fg = COLOUR_WHITE, .bg = background, .glyph = ' ', .style = CELL_TEXT});
}

int grid_write(grid_t *grid, int x, int y, const char *text, int limit, colour_t colour) {
    uint8_t style = colour == COLOUR_MINOR_TEXT ? CELL_TEXT | CELL_DIM : CELL_TEXT;
    uint8_t anchor = (uint8_t)int_clamp(x, 0, grid->width);
    for (; *text && limit > 0; text++, limit--, x++) {
        if (x >= 0 && x < grid->width && y >= 0 && y < grid->height) {
            cell_t *cell = grid_at(grid, x, y);
            // File names reach the screen, and must not smuggle control codes to a terminal.
            cell->glyph = (char)(*text >= ' ' && *text <= '~' ? *text : '?');
            cell->fg = colour;
            cell->style = style;
            cell->anchor = anchor;
        }
    }
    return x;
}

void grid_anchor(grid_t *grid, rect_t area, int column) {
    area = clip(grid, area);
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            grid_at(grid, x, y)->anchor = (uint8_t)column;
        }
    }
}

int text_wrap(const char *text, int width, const char **rest) {
    int length = (int)strnlen(text, (size_t)width + 1);
    if (length > width) {
        length = width;
        while (length > 0 && text[length] != ' ') {
            length--;
        }
        length = length > 0 ? length : width; // a word longer than the line is cut
    }
    *rest = text + length + strspn(text + length, " ");
    return length;
}

void grid_tint(grid_t *grid, rect_t area, colour_t colour, int percent) {
    area = clip(grid, area);
    colour_t tint = colour_scale(colour, percent);
    for (int y = area.y; y < area.y + area.height; y++) {
        cell_t *row = grid_at(grid, area.x, y);
        for (int x = 0; x < area.width; x++) {
            row[x].fg = colour_scale(row[x].fg, 100 - percent) + tint;
            row[x].bg = colour_scale(row[x].bg, 100 - percent) + tint;
        }
    }
}
