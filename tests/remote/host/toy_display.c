// A whole display, as small as one can be. It shows the last line that the game has printed, and
// sends each key as a line of its own.
#include "../../../remote/host/display/display.h"

#include <string.h>

enum {
    WIDTH = 32
};

typedef struct {
    char chars[WIDTH + 1];
    int column;
} line_t;

typedef struct {
    game_t *game;
    line_t line;
} toy_t;

static void show_output(void *self, const char *bytes, size_t size) {
    line_t *line = &((toy_t *)self)->line;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] < ' ') {
            line->column = 0;
        } else if (line->column < WIDTH) {
            if (line->column == 0)
                memset(line->chars, 0, WIDTH);
            line->chars[line->column++] = bytes[i];
        }
    }
}

static void set_environment(void *self, const char *shim) {
    (void)self, (void)shim;
    setenv("TERM", "toy", true);
}

static void *open_toy(game_t *game, const options_t *options, game_desc_t *desc) {
    (void)options;
    toy_t *toy = allocate(sizeof *toy);
    toy->game = game;
    desc->made_for = "toys";
    desc->shim = "libdoubletake-shim.so";
    desc->make_goal = "toy-host";
    desc->set_environment = set_environment;
    desc->on_output = show_output;
    desc->display = toy;
    return toy;
}

static void send_key(void *self, const input_t *input) {
    if (input->has_key)
        game_type(((toy_t *)self)->game, (char[]){(char)input->key.character, '\n'}, 2);
}

static void wait_for_key(void *self, int64_t span) {
    game_run(((toy_t *)self)->game, span);
}

static void get_frame(void *self, dt_screen_t *screen) {
    *screen = (dt_screen_t){.width = WIDTH, .height = 1, .chars = ((toy_t *)self)->line.chars};
}

static uint64_t hash_frame(void *self) {
    return g_str_hash(((toy_t *)self)->line.chars);
}

static void list_frame(void *self, dt_fields_t *fields) {
    dt_text(fields, "line", ((toy_t *)self)->line.chars);
}

static GBytes *save(void *self) {
    return g_bytes_new(&((toy_t *)self)->line, sizeof(line_t));
}

static void restore(void *self, GBytes *saved) {
    ((toy_t *)self)->line = *(const line_t *)g_bytes_get_data(saved, NULL);
}

static const display_ops_t toy_display = {.name = "toy",
                                          .stepping = &by_keys,
                                          .open = open_toy,
                                          .close = free,
                                          .send_input = send_key,
                                          .wait_for_input = wait_for_key,
                                          .frame = get_frame,
                                          .hash = hash_frame,
                                          .list = list_frame,
                                          .save = save,
                                          .restore = restore};
REGISTER_DISPLAY(toy_display)
