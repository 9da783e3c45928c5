// A box of text over the map: help, menu, end screen. Its content is plain data, so that the
// reader backend can speak what the others draw.
#ifndef COMEDOWN_UI_DIALOG_H
#define COMEDOWN_UI_DIALOG_H

#include "ui/grid.h"

enum {
    DIALOG_ROWS_MAX = 24,
    DIALOG_LABEL_MAX = 16,
    DIALOG_TEXT_MAX = 320,
};

typedef struct {
    char label[DIALOG_LABEL_MAX]; // a glyph, key or name in the left column; may be empty
    char text[DIALOG_TEXT_MAX];   // wrapped to fit; empty for a blank line
    colour_t colour;              // of the label, or of the text if there is none
} dialog_row_t;

typedef struct {
    char title[48];
    colour_t colour;
    const char *footer;
    int chosen_row; // or -1
    int row_count;
    dialog_row_t rows[DIALOG_ROWS_MAX];
} dialog_t;

void dialog_begin(dialog_t *dialog, const char *title, colour_t colour, const char *footer);

// Rows past DIALOG_ROWS_MAX, and text past DIALOG_TEXT_MAX, are dropped.
__attribute__((format(printf, 4, 5))) void dialog_add(dialog_t *dialog, const char *label,
                                                      colour_t colour, const char *format, ...);
void dialog_add_gap(dialog_t *dialog);

// How many lines do not fit in `area`, which is how far the dialog can scroll.
int dialog_overflow(const dialog_t *dialog, rect_t area);

// Draws it in the middle of `area`, without its first `scroll` lines.
void dialog_draw(const dialog_t *dialog, int scroll, grid_t *grid, rect_t area);

#endif
