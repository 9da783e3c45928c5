#include "summary.h"

static uint32_t under_cursor(const picture_t *picture) {
    return picture->cells[picture->cursor_y * picture->width + picture->cursor_x].glyph;
}

uint64_t layout_of(const picture_t *picture) {
    uint64_t layout = 0;
    bool typing = picture->cursor_visible && under_cursor(picture) == ' ';
    for (int y = 0; y < picture->height; y++)
        layout = mix(layout, typing && y == picture->cursor_y ? 0 : picture->rows[y].layout);
    return layout;
}

// The cursor is the best sign of what a game wants: it rests on the player, or after a question.
static uint64_t prompt_of(const picture_t *picture) {
    if (!picture->cursor_visible)
        return 0;
    uint32_t under = under_cursor(picture);
    if (under != ' ')
        return is_letter(under) || is_digit(under) ? 'a' : under;
    return mix(picture->rows[picture->cursor_y].topic, ' ');
}

picture_hashes_t hashes_of(const picture_t *picture) {
    picture_hashes_t hashes = {.prompt = prompt_of(picture)};
    for (int y = 0; y < picture->height; y++) {
        hashes.text = mix(hashes.text, picture->rows[y].text);
        hashes.colours = mix(hashes.colours, picture->rows[y].colours);
    }
    return hashes;
}
