#include "row.h"

enum {
    SHORTEST_WORD = 3 // fewer letters in a row may well be monsters
};

static bool is_vowel(uint32_t letter) {
    letter |= 0x20;
    return letter == 'a' || letter == 'e' || letter == 'i' || letter == 'o' || letter == 'u';
}

// The length of the word that starts there, or 0. A worm of ooooo is no word.
static int word_at(const cell_t *cells, int room) {
    int length = 0;
    int vowels = 0;
    for (; length < room && is_letter(cells[length].glyph); length++)
        vowels += is_vowel(cells[length].glyph);
    return length >= SHORTEST_WORD && vowels > 0 && vowels < length ? length : 0;
}

// A message or a label reaches from its first word to the next gap of two spaces.
static int end_of_phrase(const cell_t *cells, int x, int width) {
    while (x + 1 < width && (cells[x].glyph != ' ' || cells[x + 1].glyph != ' '))
        x++;
    return x;
}

row_summary_t summarise_row(const cell_t *cells, int width) {
    row_summary_t row = {0};
    for (int x = 0; x < width; x++) {
        uint32_t ink = cells[x].glyph == ' ' ? 0 : cells[x].fg;
        row.text = mix(row.text, cells[x].glyph);
        row.colours = mix(row.colours, (uint64_t)ink << 32 | cells[x].bg);
    }
    for (int x = 0; x < width; x++) {
        bool starts_word = x == 0 || !is_letter(cells[x - 1].glyph);
        int length = starts_word ? word_at(&cells[x], width - x) : 0;
        bool first = !row.topic;
        for (int i = 0; first && i < length; i++)
            row.topic = mix(row.topic, cells[x + i].glyph);
        if (length)
            x = end_of_phrase(cells, x, width);
        else if (!is_digit(cells[x].glyph) && (cells[x].glyph != ' ' || cells[x].bg))
            row.layout = mix(row.layout, (uint64_t)x << 32 | cells[x].glyph);
    }
    return row;
}
