#include "observe.h"

#include "inspect.h"
#include "row.h"

static void draw(void *game, dt_screen_t *screen) {
    picture_t picture = game_picture(game);
    *screen = (dt_screen_t){.width = picture.width,
                            .height = picture.height,
                            .glyphs = &picture.cells->glyph,
                            .fg = &picture.cells->fg,
                            .bg = &picture.cells->bg,
                            .stride = sizeof *picture.cells};
}

static uint32_t under_cursor(const picture_t *picture) {
    return picture->cells[picture->cursor_y * picture->width + picture->cursor_x].glyph;
}

// Where things are, whatever the counters and messages say. What is being typed is left out too.
static uint64_t layout_of(const picture_t *picture) {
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

typedef struct {
    uint64_t text, colours;
} hashes_t;

static hashes_t hashes_of(const picture_t *picture) {
    hashes_t hashes = {0};
    for (int y = 0; y < picture->height; y++) {
        hashes.text = mix(hashes.text, picture->rows[y].text);
        hashes.colours = mix(hashes.colours, picture->rows[y].colours);
    }
    return hashes;
}

uint64_t terminal_hash(game_t *game) {
    picture_t picture = game_picture(game);
    hashes_t hashes = hashes_of(&picture);
    return mix(mix(hashes.text, hashes.colours), prompt_of(&picture));
}

void list_terminal_fields(void *game, dt_fields_t *fields) {
    picture_t picture = game_picture(game);
    dt_scene(fields, (uint32_t)layout_of(&picture));
    if (list_state(game, fields))
        return;
    hashes_t hashes = hashes_of(&picture);
    dt_uint(fields, "text", hashes.text);
    dt_uint(fields, "colours", hashes.colours);
    dt_uint(fields, "prompt", prompt_of(&picture));
}

enum {
    MARK_ENDING,
    MARK_INPUT,
    MARK_COUNT
};

static void read_marks(void *game, int *values) {
    values[MARK_ENDING] = game_is_over(game);
    values[MARK_INPUT] = game_reads_lines(game);
}

static bool snapshot(void *game, int slot, dt_error_t *error) {
    return game_snapshot(game, slot, error);
}

static bool restore(void *game, int slot, dt_error_t *error) {
    return game_restore(game, slot, error);
}

void describe_game(dt_server_desc_t *desc) {
    static const char *const endings[] = {"none", "exited"};
    static const char *const inputs[] = {"keys", "lines"};
    static const dt_mark_t marks[MARK_COUNT] = {
        [MARK_ENDING] = {.name = "ending", .count = COUNT_OF(endings), .labels = endings},
        [MARK_INPUT] = {.name = "input", .count = COUNT_OF(inputs), .labels = inputs}};
    desc->draw = draw;
    desc->timing = true;
    desc->marks = marks;
    desc->mark_count = MARK_COUNT;
    desc->read_marks = read_marks;
    desc->snapshot = snapshot;
    desc->restore = restore;
    desc->snapshots = SLOT_COUNT;
}
