#include "labels.h"

#include "row.h"

// These were chosen by judgement, from the status lines of Debian's roguelikes.
enum {
    MOST_IN_A_ROW = 16,
    LONGEST_LABEL = 24,
    LONGEST_NUMBER = 15, // digits, so that a double holds it
    WIDEST_GAP = 12,     // between a label and its number, as in a column of a side bar
    PLAYER = '@'
};

typedef struct {
    uint64_t text; // the row's hash when it was read
    int count;
    struct {
        GQuark name;
        double value;
    } numbers[MOST_IN_A_ROW];
    int players, player_x;
} row_numbers_t;

struct labels {
    row_numbers_t rows[LARGEST_SIDE];
    GQuark cursor_x, cursor_y, player_x, player_y;
};

typedef struct {
    const cell_t *cells;
    int width;
} row_t;

typedef struct {
    int start, end;
} word_t;

labels_t *labels_new(void) {
    labels_t *labels = allocate(sizeof *labels);
    labels->cursor_x = g_quark_from_static_string("the cursor's column");
    labels->cursor_y = g_quark_from_static_string("the cursor's row");
    labels->player_x = g_quark_from_static_string("the player's column");
    labels->player_y = g_quark_from_static_string("the player's row");
    return labels;
}

static uint32_t glyph_at(row_t row, int x) {
    return x >= 0 && x < row.width ? row.cells[x].glyph : 0;
}

static bool is_separator(uint32_t glyph) {
    return glyph == ':' || glyph == '=';
}

// One letter is a label only before a colon, or as in "(L3)". Elsewhere it may well be a monster.
static word_t word_before(row_t row, int x, int widest_gap) {
    int end = x;
    while (glyph_at(row, end - 1) == ' ')
        end--;
    bool has_separator = is_separator(glyph_at(row, end - 1));
    if (x - end > (has_separator ? WIDEST_GAP : widest_gap))
        return (word_t){0};
    end -= has_separator;
    end -= has_separator && glyph_at(row, end - 1) == ' ';
    int start = end;
    while (is_letter(glyph_at(row, start - 1)) || glyph_at(row, start - 1) == '$')
        start--;
    bool is_bracketed = end == x && glyph_at(row, start - 1) == '(';
    return end - start >= (has_separator || is_bracketed ? 1 : 2) ? (word_t){start, end}
                                                                  : (word_t){0};
}

static word_t word_after(row_t row, int x) {
    word_t word = {x + 1, x + 1};
    while (is_letter(glyph_at(row, word.end)))
        word.end++;
    bool is_label = glyph_at(row, x) == ' ' && word.end - word.start >= 2 &&
                    !is_separator(glyph_at(row, word.end)) &&
                    !is_digit(glyph_at(row, word.end + 1));
    return is_label ? word : (word_t){0};
}

static word_t label_of(row_t row, word_t number) {
    word_t label = word_before(row, number.start, 1);
    if (!label.end)
        label = word_after(row, number.end);
    return label.end ? label : word_before(row, number.start, WIDEST_GAP);
}

static void add_number(row_numbers_t *found, row_t row, int y, word_t label, double value) {
    char name[LONGEST_LABEL + sizeof "@300"];
    int length = label.end - label.start;
    if (!length || length > LONGEST_LABEL || found->count == MOST_IN_A_ROW)
        return;
    for (int i = 0; i < length; i++)
        name[i] = (char)glyph_at(row, label.start + i);
    g_snprintf(name + length, sizeof "@300", "@%d", y);
    GQuark quark = g_quark_from_string(name);
    for (int i = 0; i < found->count; i++)
        if (found->numbers[i].name == quark)
            return;
    found->numbers[found->count].name = quark;
    found->numbers[found->count++].value = value;
}

static row_numbers_t read_row(row_t row, int y) {
    row_numbers_t found = {0};
    for (int x = 0; x < row.width; x++) {
        if (glyph_at(row, x) == PLAYER) {
            found.players++;
            found.player_x = x;
        }
        if (!is_digit(glyph_at(row, x)))
            continue;
        bool is_negative = glyph_at(row, x - 1) == '-' && !is_letter(glyph_at(row, x - 2));
        word_t number = {x - is_negative, x};
        double value = 0;
        for (; is_digit(glyph_at(row, number.end)); number.end++)
            value = 10 * value + (glyph_at(row, number.end) - '0');
        if (number.end - x <= LONGEST_NUMBER)
            add_number(&found, row, y, label_of(row, number), is_negative ? -value : value);
        x = number.end - 1;
    }
    return found;
}

void labels_list(labels_t *labels, const picture_t *picture, number_fn *found, void *user) {
    int players = 0;
    int player_y = 0;
    for (int y = 0; y < picture->height; y++) {
        row_numbers_t *row = &labels->rows[y];
        if (row->text != picture->rows[y].text) {
            *row = read_row((row_t){&picture->cells[y * picture->width], picture->width}, y);
            row->text = picture->rows[y].text;
        }
        for (int i = 0; i < row->count; i++)
            found(user, row->numbers[i].name, row->numbers[i].value);
        players += row->players;
        player_y = row->players ? y : player_y;
    }
    // A cursor on a blank waits for an answer, and says nothing of where the player is.
    const cell_t *under = &picture->cells[picture->cursor_y * picture->width + picture->cursor_x];
    if (picture->cursor_visible && under->glyph != ' ') {
        found(user, labels->cursor_x, picture->cursor_x);
        found(user, labels->cursor_y, picture->cursor_y);
    }
    bool is_pointed_at = players > 1 && under->glyph == PLAYER;
    if (players == 1 || is_pointed_at) {
        found(user, labels->player_x,
              is_pointed_at ? picture->cursor_x : labels->rows[player_y].player_x);
        found(user, labels->player_y, is_pointed_at ? picture->cursor_y : player_y);
    }
}
