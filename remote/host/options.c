#include "options.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

enum {
    SMALLEST_SIDE = 2
};

static void parse_size(options_t *options, const char *text) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < SMALLEST_SIDE || width > LARGEST_SIDE || height < SMALLEST_SIDE ||
        height > LARGEST_SIDE)
        give_up("'%s' is not a size; write it like 80x24, each side from %d to %d", text,
                SMALLEST_SIDE, LARGEST_SIDE);
    options->width = (int)width;
    options->height = (int)height;
}

static void add_mask(options_t *options, const char *text) {
    rectangle_t mask;
    char extra = 0;
    int count =
        sscanf(text, "%6dx%6d+%6d+%6d%c", &mask.width, &mask.height, &mask.x, &mask.y, &extra);
    if (count != 4 || strchr(text, '-'))
        give_up("'%s' is not a mask; write its size and its place, like 8x1+72+0", text);
    options->masks = g_renew(rectangle_t, options->masks, options->mask_count + 1);
    options->masks[options->mask_count++] = mask;
}

static void set_coverage(options_t *options, const char *file) {
    options->coverage = g_canonicalize_filename(file, NULL); // the game starts in another folder
    g_autofree char *folder = g_path_get_dirname(options->coverage);
    set_sandbox_option(&options->sandbox, "share", folder);
}

// Takes each option that GLib cannot store by itself. `name` starts with two dashes.
static gboolean set_option(const char *name, const char *value, gpointer data, GError **error) {
    (void)error;
    options_t *options = data;
    if (g_str_equal(name, "--seed"))
        options->seed = parse_number(value, "seed");
    else if (g_str_equal(name, "--size"))
        parse_size(options, value);
    else if (g_str_equal(name, "--mask"))
        add_mask(options, value);
    else if (g_str_equal(name, "--sdl"))
        options->display = "sdl";
    else if (g_str_equal(name, "--coverage"))
        set_coverage(options, value);
    else if (g_str_equal(name, "--unattended"))
        options->unattended = true;
    else if (g_str_equal(name, "--lazy"))
        options->is_lazy = true;
    else if (g_str_equal(name, "--undrawn"))
        options->is_undrawn = true;
    else if (g_str_equal(name, "--ticks"))
        options->ticks = parse_number(value, "count of ticks");
    else if (g_str_equal(name, "--frame-ms"))
        options->frame_ms = (int)(parse_number(value, "length of a frame") & INT32_MAX);
    else
        set_sandbox_option(&options->sandbox, name + strlen("--"), value);
    return true;
}

// Values are declared as file names, which GLib passes on as they are, whatever the locale.
#define FLAG(name, help)                                                                           \
    { name, 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, set_option, help, NULL }
#define VALUE(name, value, help)                                                                   \
    { name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_option, help, value }
#define TEXT(name, value, place, help)                                                             \
    { name, 0, 0, G_OPTION_ARG_FILENAME, place, help, value }
#define TEXTS(name, value, place, help)                                                            \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, place, help, value }

static GOptionGroup *describe_options(options_t *options) {
    state_desc_t *state = &options->state;
    const GOptionEntry entries[] = {
        VALUE("seed", "N", "Decides the date, the process id and all entropy (default 0)"),
        TEXT("display", "NAME", &options->display, "'terminal' (the default) or 'sdl'"),
        FLAG("sdl", "The same as --display sdl: the game has a window, by SDL2"),
        VALUE("size", "WxH", "Of the terminal (default 80x24)"),
        VALUE("mask", "WxH+X+Y", "Leave that part of the screen out of checkpoints"),

        VALUE("folder", "DIR", "Start the game there"),
        VALUE("home", "DIR", "Fill the game's home with a copy of DIR"),
        FLAG("keep-home", "Make it DIR itself, so that the game's saves outlast it"),
        VALUE("private", "DIR", "Let the game write to a private copy of DIR"),
        VALUE("changes", "DIR", "Keep the changes to private copies there, and start from them"),
        VALUE("share", "DIR", "Let the game write to DIR itself"),
        VALUE("room", "MB", "The memory for all private copies (default 1024)"),
        FLAG("unconfined", "Use no namespaces: the game can change your files"),
        VALUE("allow", "WHAT", "'network': the real one; 'programs': also when unconfined"),
        VALUE("trace", "FILE", "Unconfined, list the files that the game reads and writes there"),

        TEXT("reader", "NAME", &options->reader, "How the state is read (default 'auto')"),
        TEXTS("field", "NAME", &state->fields, "Compare this variable, or with 'auto' all"),
        TEXTS("ignore", "PATH", &state->ignore, "But not this part of one"),
        TEXTS("array", "P[N]", &state->arrays, "The pointer P leads to N elements"),
        TEXT("clock", "NAME", &state->clock, "The variable that counts the game's ticks"),
        FLAG("lazy", "Read the fields only for a dump, and compare the screen"),
        FLAG("undrawn", "Let SDL's renderer skip the frames, since nobody looks at them"),
        TEXT("film", "FILE", &options->film, "Write the time and checkpoint of each step there"),
        VALUE("coverage", "FILE", "Log the code that runs there; its folder is shared"),

        FLAG("unattended", "Press no keys: run the game to its end, and print its output"),
        VALUE("ticks", "N", "Unattended, stop it after N ticks"),
        VALUE("frame-ms", "N", "Unattended, let each tick take that long"),
        {0}};
    GOptionGroup *group = g_option_group_new("host", "", "", options, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

void parse_options(options_t *options, int argc, char **argv) {
    *options = (options_t){.sandbox = default_sandbox_options(),
                           .display = "terminal",
                           .width = 80,
                           .height = 24,
                           .reader = "auto",
                           .ticks = UINT64_MAX};
    g_autoptr(GOptionContext) context = g_option_context_new("-- PROGRAM [ARG]...");
    g_option_context_set_summary(context, "Serves an unmodified game at $DOUBLETAKE_ENDPOINT.");
    g_option_context_set_main_group(context, describe_options(options));
    g_option_context_set_strict_posix(context, true); // what follows the program's name is its own
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        give_up("%s; see --help", error->message);

    // GLib leaves the separator in if one of the game's arguments starts with a dash.
    int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
    if (first >= argc)
        give_up("name the game: doubletake-host [OPTION]... -- PROGRAM [ARG]...");
    argv[argc] = NULL;
    options->command = &argv[first];
    finish_sandbox_options(&options->sandbox);
}
