#include "ui/sidebar.h"

#include "ui/map.h"
#include "ui/palette.h"
#include "ui/words.h"

enum {
    TEXT_WIDTH = GRID_SIDEBAR_WIDTH - 2,
    ROOMY_HEIGHT = 24, // from here up there is room for a margin and a gap between groups
};

typedef struct {
    grid_t *grid;
    int x, y;
} pen_t;

static const colour_t mind_colours[MIND_STATE_COUNT] = {
    [MIND_WITHDRAWAL] = COLOUR_RED,
    [MIND_SOBER] = COLOUR_GREEN,
    [MIND_HIGH] = COLOUR_CYAN,
};

static void write_line(pen_t *pen, int indent, const char *text, colour_t colour) {
    grid_write(pen->grid, pen->x + indent, pen->y++, text, TEXT_WIDTH - indent, colour);
}

// A label, and a number that ends at the right margin. snprintf would double a frame's cost.
static void write_count(pen_t *pen, int indent, const char *label, int32_t count, colour_t colour) {
    char digits[12] = {0};
    char *first = &digits[sizeof digits - 1];
    int margin = pen->x + TEXT_WIDTH;
    int x = margin;
    do {
        *--first = (char)('0' + count % 10);
        count /= 10;
        x--;
    } while (count > 0);
    grid_write(pen->grid, pen->x + indent, pen->y, label, x - pen->x - indent - 1, colour);
    grid_write(pen->grid, x, pen->y, first, TEXT_WIDTH, colour);
    grid_anchor(pen->grid, (rect_t){x, pen->y++, margin - x, 1}, margin);
}

// The glyphs hide in their background, and show only on a screen without colours.
static void draw_bar(pen_t *pen, int32_t value, int32_t max, colour_t colour) {
    int filled = (TEXT_WIDTH * value + max - 1) / max;
    grid_fill(pen->grid, (rect_t){pen->x, pen->y, TEXT_WIDTH, 1},
              (cell_t){.fg = BACKGROUND_BAR,
                       .bg = BACKGROUND_BAR,
                       .glyph = '-',
                       .style = CELL_TEXT | CELL_DIM});
    grid_fill(pen->grid, (rect_t){pen->x, pen->y++, filled, 1},
              (cell_t){.fg = colour, .bg = colour, .glyph = '=', .style = CELL_TEXT});
}

static void leave_gap(pen_t *pen) {
    pen->y += pen->grid->height >= ROOMY_HEIGHT;
}

static void draw_conditions(pen_t *pen, const sim_t *sim) {
    int top = pen->y;
    if (sim->player.stun > 0) {
        write_count(pen, 0, "Stunned", sim->player.stun, COLOUR_YELLOW);
    }
    if (sim->player.panic > 0) {
        write_count(pen, 0, "Panicking", sim->player.panic, COLOUR_YELLOW);
    }
    bonus_t bonus = sim_bonus(sim);
    if (bonus != BONUS_NONE) {
        int x = grid_write(pen->grid, pen->x, pen->y, "Company: ", TEXT_WIDTH, COLOUR_WHITE);
        write_line(pen, x - pen->x, bonus_words[bonus], bonus_colour(bonus));
        grid_anchor(pen->grid, (rect_t){pen->x, pen->y - 1, TEXT_WIDTH, 1}, pen->x);
    }
    if (sim->friend.set) {
        write_count(pen, 0, "Friend", point_dist(sim->player.at, sim->friend.home), COLOUR_PINK);
    }
    if (pen->y > top) {
        leave_gap(pen);
    }
}

static void draw_items(pen_t *pen, const sim_t *sim) {
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        int32_t count = sim_carried(sim, item);
        colour_t colour = item == ITEM_FOOD ? COLOUR_ORANGE : COLOUR_CYAN;
        char key[] = {(char)('1' + item), '\0'};
        grid_write(pen->grid, pen->x, pen->y, key, 1, count ? COLOUR_WHITE : COLOUR_MINOR_TEXT);
        write_count(pen, 2, item_words[item], count, count ? colour : COLOUR_MINOR_TEXT);
    }
}

static void draw_hint(pen_t *pen, const char *key, const char *meaning) {
    grid_write(pen->grid, pen->x, pen->y, key, TEXT_WIDTH, COLOUR_WHITE);
    write_line(pen, 4, meaning, COLOUR_MINOR_TEXT);
}

void sidebar_draw(const sim_t *sim, const char *escape_hint, grid_t *grid) {
    const player_t *player = &sim->player;
    int left = grid->width - GRID_SIDEBAR_WIDTH;
    grid_clear(grid, (rect_t){left, 0, GRID_SIDEBAR_WIDTH, grid->height}, BACKGROUND_DIM);
    pen_t pen = {grid, left + 1, 0};

    leave_gap(&pen);
    int margin = pen.y;
    write_count(&pen, 0, mind_words[player->mind_state], mind_in_points(player->mind),
                COLOUR_WHITE);
    draw_bar(&pen, player->mind, mind_rules[player->mind_state].max * MIND_POINT,
             mind_colours[player->mind_state]);
    pen.y++;

    write_count(&pen, 0, "Will", player->will, COLOUR_WHITE);
    if (player->has_killed_anxiety) {
        draw_bar(&pen, player->anxiety_counter, ANXIETY_COUNTER_MAX, COLOUR_PALE_BLUE);
    }
    pen.y++;
    draw_conditions(&pen, sim);
    draw_items(&pen, sim);

    pen.y = grid->height - margin - 2;
    draw_hint(&pen, "?", "Help");
    draw_hint(&pen, "Esc", escape_hint);
}
