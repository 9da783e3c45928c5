#include "display.h"

#include "row.h"
#include "sieve.h"

#include <stdalign.h>
#include <string.h>
#include <vterm.h>

enum {
    // libvterm takes about 100 bytes a cell, and a few pages besides. Only what is used is touched.
    ROOM_PER_CELL = 256,
    ROOM_BESIDES = 1 << 20,
    TEXT_GREY = 0xc0
};

typedef struct {
    int start, end;
} span_t;

struct display {
    size_t used, room; // of the block, which starts with this struct
    const options_t *options;
    int width, height;
    sieve_t sieve;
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
static void *take(size_t size, void *user) {
    display_t *display = user;
    size_t start = (display->used + alignof(max_align_t) - 1) & -alignof(max_align_t);
    if (start + size > display->room)
        give_up("the game's output has filled the terminal's memory");
    display->used = start + size;
    return memset((char *)display + start, 0, size);
}

// Little is ever freed: only a buffer for combining marks grows.
static void give_back(void *block, void *user) {
    (void)block, (void)user;
}

static int note_damage(VTermRect area, void *user) {
    const display_t *display = user;
    for (int y = area.start_row; y < area.end_row && y < display->height; y++) {
        span_t *span = &display->damage[y];
        if (span->end == 0 || area.start_col < span->start)
            span->start = area.start_col;
        if (area.end_col > span->end)
            span->end = area.end_col < display->width ? area.end_col : display->width;
    }
    return true;
}

static int note_property(VTermProp property, VTermValue *value, void *user) {
    if (property == VTERM_PROP_CURSORVISIBLE)
        ((display_t *)user)->cursor_visible = value->boolean;
    return true;
}

static void note_input(const char *bytes, size_t size, void *user) {
    display_t *display = user;
    if (size <= sizeof display->input - display->input_size) {
        memcpy(&display->input[display->input_size], bytes, size);
        display->input_size += size;
    }
}

display_t *display_new(const options_t *options) {
    static VTermAllocatorFunctions memory = {take, give_back};
    static const VTermScreenCallbacks callbacks = {.damage = note_damage,
                                                   .settermprop = note_property};
    int width = options->width;
    int height = options->height;
    size_t cell_count = (size_t)width * height;
    size_t room = cell_count * ROOM_PER_CELL + ROOM_BESIDES;
    display_t *display = allocate(room);
    *display = (display_t){.used = sizeof *display,
                           .room = room,
                           .options = options,
                           .width = width,
                           .height = height};
    display->cells = take(cell_count * sizeof *display->cells, display);
    display->rows = take(height * sizeof *display->rows, display);
    display->damage = take(height * sizeof *display->damage, display);

    display->vterm = vterm_new_with_allocator(height, width, &memory, display);
    vterm_set_utf8(display->vterm, true);
    vterm_output_set_callback(display->vterm, note_input, display);
    display->screen = vterm_obtain_screen(display->vterm);
    vterm_screen_set_callbacks(display->screen, &callbacks, display);
    vterm_screen_enable_altscreen(display->screen, true);

    VTermColor grey;
    VTermColor black;
    vterm_color_rgb(&grey, TEXT_GREY, TEXT_GREY, TEXT_GREY);
    vterm_color_rgb(&black, 0, 0, 0);
    VTermState *state = vterm_obtain_state(display->vterm);
    vterm_state_set_default_colors(state, &grey, &black);
    vterm_state_set_bold_highbright(state, true);
    vterm_screen_reset(display->screen, true);
    return display;
}

size_t display_size(const display_t *display) {
    return display->used;
}

void display_write(display_t *display, const char *bytes, size_t size) {
    sieve_write(&display->sieve, display->vterm, bytes, size);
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
void display_press(display_t *display, const dt_key_t *key) {
    VTermKey special = special_key(key->code);
    if (special != VTERM_KEY_NONE) {
        vterm_keyboard_key(display->vterm, special,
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
        note_input("\033", 1, display);
    note_input(&byte, 1, display);
}

const char *display_take_input(display_t *display, size_t *size) {
    *size = display->input_size;
    display->input_size = 0;
    return display->input;
}

// ---- Cells -------------------------------------------------------------------------------------

static uint32_t rgb_of(const display_t *display, VTermColor colour) {
    vterm_screen_convert_color_to_rgb(display->screen, &colour);
    return (uint32_t)colour.rgb.red << 16 | (uint32_t)colour.rgb.green << 8 | colour.rgb.blue;
}

static cell_t cell_at(const display_t *display, int x, int y) {
    VTermScreenCell cell = {0};
    vterm_screen_get_cell(display->screen, (VTermPos){.row = y, .col = x}, &cell);
    // The right half of a wide character is -1.
    uint32_t glyph = cell.chars[0] > ' ' && cell.chars[0] <= LAST_CODE_POINT ? cell.chars[0] : ' ';
    bool white = cell.attrs.bold && VTERM_COLOR_IS_DEFAULT_FG(&cell.fg);
    uint32_t fg = white ? 0xffffff : rgb_of(display, cell.fg);
    uint32_t bg = rgb_of(display, cell.bg);
    return cell.attrs.reverse ? (cell_t){glyph, bg, fg} : (cell_t){glyph, fg, bg};
}

static row_summary_t summarise_unmasked(const display_t *display, int y) {
    cell_t cells[LARGEST_SIDE];
    memcpy(cells, &display->cells[y * display->width], display->width * sizeof *cells);
    for (int i = 0; i < display->options->mask_count; i++) {
        rectangle_t mask = display->options->masks[i];
        if (y >= mask.y && y < mask.y + mask.height)
            for (int x = mask.x; x < mask.x + mask.width && x < display->width; x++)
                cells[x] = (cell_t){.glyph = ' '};
    }
    return summarise_row(cells, display->width);
}

picture_t display_picture(display_t *display) {
    for (int y = 0; y < display->height; y++) {
        span_t *span = &display->damage[y];
        cell_t *row = &display->cells[y * display->width];
        for (int x = span->start; x < span->end; x++)
            row[x] = cell_at(display, x, y);
        if (span->end)
            display->rows[y] = summarise_unmasked(display, y);
        *span = (span_t){0};
    }
    VTermPos cursor;
    vterm_state_get_cursorpos(vterm_obtain_state(display->vterm), &cursor);
    return (picture_t){display->width, display->height, display->cells,         display->rows,
                       cursor.col,     cursor.row,      display->cursor_visible};
}
