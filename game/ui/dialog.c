#include "ui/dialog.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "sim/point.h"
#include "ui/palette.h"

enum {
    WIDTH_MAX = 68, // longer lines are hard to read
    PADDING = 2,
    HEAD_LINES = 2, // the title bar and a gap
    FOOT_LINES = 2,
    LABEL_GAP = 2,
};

typedef struct {
    rect_t box, body;
    int indent; // of the text in rows that have a label
    int lines;
} layout_t;

void dialog_begin(dialog_t *dialog, const char *title, colour_t colour, const char *footer) {
    (void)snprintf(dialog->title, sizeof dialog->title, "%s", title);
    dialog->colour = colour;
    dialog->footer = footer;
    dialog->chosen_row = -1;
    dialog->row_count = 0;
}

void dialog_add(dialog_t *dialog, const char *label, colour_t colour, const char *format, ...) {
    if (dialog->row_count == DIALOG_ROWS_MAX) {
        return;
    }
    dialog_row_t *row = &dialog->rows[dialog->row_count++];
    row->colour = colour;
    (void)snprintf(row->label, sizeof row->label, "%s", label);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(row->text, sizeof row->text, format, arguments);
    va_end(arguments);
}

void dialog_add_gap(dialog_t *dialog) {
    dialog_add(dialog, "", COLOUR_WHITE, "%s", "");
}

static int indent_of(const dialog_row_t *row, const layout_t *layout) {
    return row->label[0] ? layout->indent : 0;
}

static layout_t lay_out(const dialog_t *dialog, rect_t area) {
    layout_t layout = {0};
    for (int i = 0; i < dialog->row_count; i++) {
        layout.indent = int_max(layout.indent, (int)strlen(dialog->rows[i].label) + LABEL_GAP);
    }
    int widest = int_max((int)strlen(dialog->title), (int)strlen(dialog->footer));
    for (int i = 0; i < dialog->row_count; i++) {
        const dialog_row_t *row = &dialog->rows[i];
        widest = int_max(widest, indent_of(row, &layout) + (int)strlen(row->text));
    }
    int room = area.width > GRID_MIN_WIDTH ? area.width - 2 * PADDING : area.width;
    int width = int_min(widest + 2 * PADDING, int_min(room, WIDTH_MAX));
    layout.body.width = width - 2 * PADDING;

    for (int i = 0; i < dialog->row_count; i++) {
        const dialog_row_t *row = &dialog->rows[i];
        const char *rest = row->text;
        do {
            text_wrap(rest, int_max(1, layout.body.width - indent_of(row, &layout)), &rest);
            layout.lines++;
        } while (*rest);
    }
    int height = int_min(HEAD_LINES + layout.lines + FOOT_LINES, area.height);
    layout.box = (rect_t){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2,
                          width, height};
    layout.body.x = layout.box.x + PADDING;
    layout.body.y = layout.box.y + HEAD_LINES;
    layout.body.height = height - HEAD_LINES - FOOT_LINES;
    return layout;
}

int dialog_overflow(const dialog_t *dialog, rect_t area) {
    layout_t layout = lay_out(dialog, area);
    return layout.lines - layout.body.height;
}

static void highlight(grid_t *grid, int left, int y, int width) {
    for (int x = left; x < left + width; x++) {
        grid_at(grid, x, y)->bg = BACKGROUND_GLOW;
        grid_at(grid, x, y)->style = CELL_TEXT | CELL_HIGHLIGHT;
    }
}

// A bar across the box, with `text` in its middle.
static void draw_bar(grid_t *grid, rect_t box, int y, const char *text, colour_t colour) {
    int x = box.x + int_max(0, (box.width - (int)strlen(text)) / 2);
    grid_write(grid, x, y, text, box.width, colour);
    highlight(grid, box.x, y, box.width);
}

static void draw_rows(const dialog_t *dialog, const layout_t *layout, int scroll, grid_t *grid) {
    rect_t body = layout->body;
    int y = body.y - scroll;
    for (int i = 0; i < dialog->row_count; i++) {
        const dialog_row_t *row = &dialog->rows[i];
        int indent = indent_of(row, layout);
        const char *rest = row->text;
        do {
            const char *line = rest;
            int length = text_wrap(line, int_max(1, body.width - indent), &rest);
            if (y >= body.y && y < body.y + body.height) {
                grid_write(grid, body.x, y, line == row->text ? row->label : "", indent,
                           row->colour);
                grid_write(grid, body.x + indent, y, line, length,
                           indent ? COLOUR_WHITE : row->colour);
                if (i == dialog->chosen_row) {
                    highlight(grid, body.x - 1, y, body.width + 2);
                }
            }
            y++;
        } while (*rest);
    }
}

void dialog_draw(const dialog_t *dialog, int scroll, grid_t *grid, rect_t area) {
    layout_t layout = lay_out(dialog, area);
    rect_t box = layout.box;
    int overflow = layout.lines - layout.body.height;
    scroll = int_min(scroll, overflow);

    grid_clear(grid, box, BACKGROUND_DIALOG);
    draw_bar(grid, box, box.y, dialog->title, dialog->colour);
    draw_rows(dialog, &layout, scroll, grid);
    if (scroll < overflow) {
        grid_write(grid, layout.body.x, box.y + box.height - 2, "(Down for more)",
                   layout.body.width, COLOUR_MINOR_TEXT);
    }
    grid_write(grid, box.x + int_max(0, (box.width - (int)strlen(dialog->footer)) / 2),
               box.y + box.height - 1, dialog->footer, box.width, COLOUR_MINOR_TEXT);
    grid_anchor(grid, box, box.x + box.width / 2);
}
