// The display of a game that runs in a terminal.
//
// Every hosted game has a pseudo-terminal for its standard streams (process/pseudo_terminal.h).
// This display sits at its other end, as xterm would:
//
//     the game's output ── escape_filter.h ── emulator.h ── cells ── row.h, summary.h ── hashes
//     the game's input  ───────────────────── emulator.h ── keys
//
// A key changes few rows, so cells and hashes are worked out again only for the rows that have
// changed, and only when somebody asks for them.
#include "../display.h"
#include "emulator.h"
#include "labels.h"
#include "row.h"
#include "summary.h"

#include <string.h>

enum {
    // A game asks a few at its start. The limit only ends a game that asks for ever.
    MAX_QUERIES = 16 // answered in one step
};

typedef struct {
    game_t *game;
    emulator_t *emulator;
    labels_t *labels;
} terminal_t;

// ---- Starting ----------------------------------------------------------------------------------

static void show_output(void *self, const char *bytes, size_t size) {
    emulator_write(((terminal_t *)self)->emulator, bytes, size);
}

static void *open_terminal(game_t *game, const options_t *options, game_desc_t *desc) {
    terminal_t *terminal = allocate(sizeof *terminal);
    *terminal = (terminal_t){game, emulator_new(options), labels_new()};
    desc->made_for = "terminals";
    desc->shim = "libdoubletake-shim.so";
    desc->make_goal = "host";
    desc->on_output = show_output;
    desc->display = terminal;
    return terminal;
}

static void close_terminal(void *self) {
    free(((terminal_t *)self)->emulator);
    free(((terminal_t *)self)->labels);
    free(self);
}

// ---- Playing -----------------------------------------------------------------------------------

// Says whether the emulator had anything to say.
static bool pass_on_input(terminal_t *terminal) {
    size_t size = 0;
    const char *bytes = emulator_take_input(terminal->emulator, &size);
    game_type(terminal->game, bytes, size);
    return size > 0;
}

static void send_key(void *self, const input_t *input) {
    terminal_t *terminal = self;
    if (!input->has_key)
        return;
    emulator_press(terminal->emulator, &input->key);
    pass_on_input(terminal);
}

// A game may ask the terminal where its cursor is, and wait to be told. That is no wait for a key.
static void wait_for_key(void *self, int64_t span) {
    terminal_t *terminal = self;
    game_run(terminal->game, span);
    for (int i = 0; i < MAX_QUERIES; i++) {
        if (game_is_over(terminal->game) || !pass_on_input(terminal))
            break;
        game_run(terminal->game, 0);
    }
}

// ---- Looking -----------------------------------------------------------------------------------

static picture_t picture_of(void *self) {
    return emulator_picture(((terminal_t *)self)->emulator);
}

static void get_frame(void *self, dt_screen_t *screen) {
    picture_t picture = picture_of(self);
    *screen = (dt_screen_t){.width = picture.width,
                            .height = picture.height,
                            .glyphs = &picture.cells->glyph,
                            .fg = &picture.cells->fg,
                            .bg = &picture.cells->bg,
                            .stride = sizeof *picture.cells};
}

static uint64_t hash_frame(void *self) {
    picture_t picture = picture_of(self);
    picture_hashes_t hashes = hashes_of(&picture);
    return mix(mix(hashes.text, hashes.colours), hashes.prompt);
}

static void list_frame(void *self, dt_fields_t *fields) {
    picture_t picture = picture_of(self);
    picture_hashes_t hashes = hashes_of(&picture);
    dt_uint(fields, "text", hashes.text);
    dt_uint(fields, "colours", hashes.colours);
    dt_uint(fields, "prompt", hashes.prompt);
}

static uint32_t get_scene(void *self) {
    picture_t picture = picture_of(self);
    return (uint32_t)layout_of(&picture);
}

static void get_sketch(void *self, sketch_t *sketch) {
    picture_t picture = picture_of(self);
    picture_hashes_t hashes = hashes_of(&picture);
    sketch->detail = (uint32_t)mix(mix(hashes.text, hashes.colours), hashes.prompt);
    sketch->scene = (uint32_t)layout_of(&picture);
    sketch->prompt = (uint32_t)hashes.prompt;
    sketch->part_count = picture.height;
    for (int y = 0; y < picture.height; y++)
        sketch->parts[y] = (uint32_t)picture.rows[y].layout;
}

static void list_numbers(void *self, number_fn *found, void *user) {
    picture_t picture = picture_of(self);
    labels_list(((terminal_t *)self)->labels, &picture, found, user);
}

enum {
    MARK_ENDING,
    MARK_INPUT,
    MARK_COUNT
};

static const char *const endings[] = {"none", "exited"};
static const char *const inputs[] = {"keys", "lines"};
static const dt_mark_t marks[MARK_COUNT] = {
    [MARK_ENDING] = {.name = "ending", .count = COUNT_OF(endings), .labels = endings},
    [MARK_INPUT] = {.name = "input", .count = COUNT_OF(inputs), .labels = inputs}};

static void read_marks(void *self, int *values) {
    const game_t *game = ((terminal_t *)self)->game;
    values[MARK_ENDING] = game_is_over(game);
    values[MARK_INPUT] = game_reads_lines(game);
}

// ---- Snapshots ---------------------------------------------------------------------------------

static GBytes *save(void *self) {
    emulator_t *emulator = ((terminal_t *)self)->emulator;
    emulator_picture(emulator); // once, rather than after each restore
    return g_bytes_new(emulator, emulator_size(emulator));
}

static void restore(void *self, GBytes *saved) {
    memcpy(((terminal_t *)self)->emulator, g_bytes_get_data(saved, NULL), g_bytes_get_size(saved));
}

static const display_ops_t terminal_display = {.name = "terminal",
                                               .stepping = &by_keys,
                                               .open = open_terminal,
                                               .close = close_terminal,
                                               .send_input = send_key,
                                               .wait_for_input = wait_for_key,
                                               .frame = get_frame,
                                               .hash = hash_frame,
                                               .list = list_frame,
                                               .save = save,
                                               .restore = restore,
                                               .scene = get_scene,
                                               .sketch = get_sketch,
                                               .list_numbers = list_numbers,
                                               .marks = marks,
                                               .mark_count = MARK_COUNT,
                                               .read_marks = read_marks};
REGISTER_DISPLAY(terminal_display)
