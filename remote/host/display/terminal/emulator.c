#include "emulator.h"

#include "escape_filter.h"
#include "row.h"

#include <stdalign.h>
#include <string.h>
#include <vterm.h>

enum {
    // libvterm takes about 100 bytes a cell, and a few pages besides. Only what is used is touched.
    ROOM_PER_CELL = 256,
    ROOM_BESIDES = 1 << 20,
    TEXT_GREY = 0xc0 // the usual colour of plain text, a step below bold white
};

typedef struct {
    int start, end;
} span_t;

struct emulator {
    size_t used, room; // of the block, which starts with this struct
    const options_t *options;
    int width, height;
    escape_filter_t filter;
    VTerm *vterm;
    VTermScreen *screen;
    cell_t *cells;
    row_summary_t *rows;
    span_t *damage; // for each row, the columns whose cells are outdated
    bool cursor_visible;
    char input[256];
    size_t input_size;
};

// libvterm cannot copy a terminal, but it lets us say where one lives.
static void *allocate_in_block(size_t size, void *user) {
    emulator_t *emulator = user;
    size_t start = (emulator->used + alignof(max_align_t) - 1) & -alignof(max_align_t);
    if (start + size > emulator->room)
        give_up("the game's output has filled the terminal's memory");
    emulator->used = start + size;
    return memset((char *)emulator + start, 0, size);
}

// Little is ever freed: only a buffer for combining marks grows.
static void never_free(void *block, void *user) {
    (void)block, (void)user;
}

static int note_damage(VTermRect area, void *user) {
    const emulator_t *emulator = user;
    for (int y = area.start_row; y < area.end_row && y < emulator->height; y++) {
        span_t *span = &emulator->damage[y];
        if (span->end == 0 || area.start_col < span->start)
            span->start = area.start_col;
        if (area.end_col > span->end)
            span->end = area.end_col < emulator->width ? area.end_col : emulator->width;
    }
    return true;
}

static int note_property(VTermProp property, VTermValue *value, void *user) {
    if (property == VTERM_PROP_CURSORVISIBLE)
        ((emulator_t *)user)->cursor_visible = value->boolean;
    return true;
}

static void note_input(const char *bytes, size_t size, void *user) {
    emulator_t *emulator = user;
    if (size <= sizeof emulator->input - emulator->input_size) {
        memcpy(&emulator->input[emulator->input_size], bytes, size);
        emulator->input_size += size;
    }
}

emulator_t *emulator_new(const options_t *options) {
    static VTermAllocatorFunctions memory = {allocate_in_block, never_free};
    static const VTermScreenCallbacks callbacks = {.damage = note_damage,
                                                   .settermprop = note_property};
    int width = options->width;
    int height = options->height;
    size_t cell_count = (size_t)width * height;
    size_t room = cell_count * ROOM_PER_CELL + ROOM_BESIDES;
    emulator_t *emulator = allocate(room);
    *emulator = (emulator_t){.used = sizeof *emulator,
                             .room = room,
                             .options = options,
                             .width = width,
                             .height = height};
    emulator->cells = allocate_in_block(cell_count * sizeof *emulator->cells, emulator);
    emulator->rows = allocate_in_block(height * sizeof *emulator->rows, emulator);
    emulator->damage = allocate_in_block(height * sizeof *emulator->damage, emulator);

    emulator->vterm = vterm_new_with_allocator(height, width, &memory, emulator);
    vterm_set_utf8(emulator->vterm, true);
    vterm_output_set_callback(emulator->vterm, note_input, emulator);
    emulator->screen = vterm_obtain_screen(emulator->vterm);
    vterm_screen_set_callbacks(emulator->screen, &callbacks, emulator);
    vterm_screen_enable_altscreen(emulator->screen, true);

    VTermColor grey;
    VTermColor black;
    vterm_color_rgb(&grey, TEXT_GREY, TEXT_GREY, TEXT_GREY);
    vterm_color_rgb(&black, 0, 0, 0);
    VTermState *state = vterm_obtain_state(emulator->vterm);
    vterm_state_set_default_colors(state, &grey, &black);
    vterm_state_set_bold_highbright(state, true);
    vterm_screen_reset(emulator->screen, true);
    return emulator;
}

size_t emulator_size(const emulator_t *emulator) {
    return emulator->used;
}

void emulator_write(emulator_t *emulator, const char *bytes, size_t size) {
    escape_filter_write(&emulator->filter, emulator->vterm, bytes, size);
}

// ---- Keys --------------------------------------------------------------------------------------

// The keys whose bytes depend on the terminal's modes.
static VTermKey special_key(int code) {
    switch (code) {
    case DT_KEY_UP:
        return VTERM_KEY_UP;
    case DT_KEY_DOWN:
        return VTERM_KEY_DOWN;
    case DT_KEY_LEFT:
        return VTERM_KEY_LEFT;
    case DT_KEY_RIGHT:
        return VTERM_KEY_RIGHT;
    default:
        return code >= DT_KEY_F1 ? VTERM_KEY_FUNCTION(code - DT_KEY_F1 + 1) : VTERM_KEY_NONE;
    }
}

// libvterm would send Ctrl+I and its like as sequences that few games know.
void emulator_press(emulator_t *emulator, const dt_key_t *key) {
    VTermKey special = special_key(key->code);
    if (special != VTERM_KEY_NONE) {
        vterm_keyboard_key(emulator->vterm, special,
                           (key->shift ? VTERM_MOD_SHIFT : 0) | (key->alt ? VTERM_MOD_ALT : 0) |
                               (key->ctrl ? VTERM_MOD_CTRL : 0));
        return;
    }
    char byte = (char)key->character;
    if (key->code == DT_KEY_ENTER)
        byte = '\r';
    if (key->code == DT_KEY_BACKSPACE)
        byte = '\177';
    if (key->ctrl && strchr(" @[\\]^_", byte))
        byte &= 0x1f;
    if (key->alt)
        note_input("\033", 1, emulator);
    note_input(&byte, 1, emulator);
}

const char *emulator_take_input(emulator_t *emulator, size_t *size) {
    *size = emulator->input_size;
    emulator->input_size = 0;
    return emulator->input;
}

// ---- Cells -------------------------------------------------------------------------------------

static uint32_t rgb_of(const emulator_t *emulator, VTermColor colour) {
    vterm_screen_convert_color_to_rgb(emulator->screen, &colour);
    return (uint32_t)colour.rgb.red << 16 | (uint32_t)colour.rgb.green << 8 | colour.rgb.blue;
}

static cell_t cell_at(const emulator_t *emulator, int x, int y) {
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(emulator->screen, (VTermPos){.row = y, .col = x}, &cell);
    // The right half of a wide character is -1.
    uint32_t glyph = cell.chars[0] > ' ' && cell.chars[0] <= LAST_CODE_POINT ? cell.chars[0] : ' ';
    bool white = cell.attrs.bold && VTERM_COLOR_IS_DEFAULT_FG(&cell.fg);
    uint32_t fg = white ? 0xffffff : rgb_of(emulator, cell.fg);
    uint32_t bg = rgb_of(emulator, cell.bg);
    return cell.attrs.reverse ? (cell_t){glyph, bg, fg} : (cell_t){glyph, fg, bg};
}

static row_summary_t summarise_unmasked(const emulator_t *emulator, int y) {
    cell_t cells[LARGEST_SIDE];
    memcpy(cells, &emulator->cells[y * emulator->width], emulator->width * sizeof *cells);
    for (int i = 0; i < emulator->options->mask_count; i++) {
        rectangle_t mask = emulator->options->masks[i];
        if (y >= mask.y && y < mask.y + mask.height)
            for (int x = mask.x; x < mask.x + mask.width && x < emulator->width; x++)
                cells[x] = (cell_t){.glyph = ' '};
    }
    return summarise_row(cells, emulator->width);
}

picture_t emulator_picture(emulator_t *emulator) {
    for (int y = 0; y < emulator->height; y++) {
        span_t *span = &emulator->damage[y];
        cell_t *row = &emulator->cells[y * emulator->width];
        for (int x = span->start; x < span->end; x++)
            row[x] = cell_at(emulator, x, y);
        if (span->end)
            emulator->rows[y] = summarise_unmasked(emulator, y);
        *span = (span_t){0};
    }
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(emulator->vterm), &cursor);
    return (picture_t){emulator->width, emulator->height, emulator->cells,         emulator->rows,
                       cursor.col,      cursor.row,       emulator->cursor_visible};
}
