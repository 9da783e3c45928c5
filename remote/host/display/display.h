// A display is what a game shows itself on, and gets its player's input from. There are two:
//
//     terminal/   a terminal emulator. Keys become bytes, and the game's output becomes cells
//     sdl/        memory shared with the shim's SDL layer. Controls go in, and pixels come out
//
// The rest of the host knows a display only by the table below. To add one, write a file that
// fills in a table and registers it, and link that file into the host. `--display NAME` then
// chooses it. tests/remote/host/toy_display.c is a whole example.
//
// The host calls `open` before the game starts, and `wait_for_input` to see it through its start.
// Each step is then one `send_input` and one `wait_for_input`. The other calls come between steps,
// while the game stands still, and most steps have none. So leave the work on a picture until it
// is asked for.
#ifndef DISPLAY_H
#define DISPLAY_H

#include "../stepping.h"

#include <glib.h>

enum {
    SKETCH_PARTS = LARGEST_SIDE // a terminal has one for each row
};

// A rough summary of the picture, by which the search tells what is new.
typedef struct {
    uint32_t detail; // changes whenever the picture does, or nearly
    uint32_t scene;  // coarser, as for dt_scene
    uint32_t prompt; // stays the same while the game wants the same kind of input
    int part_count;
    uint32_t parts[SKETCH_PARTS]; // a coarse hash of each row or block; 0 for an empty one
} sketch_t;

typedef void number_fn(void *user, GQuark name, double value);

// Every function but `open` takes what `open` has returned.
typedef struct {
    const char *name;
    const stepping_t *stepping; // &by_keys or &by_ticks
    bool has_pixels;            // rather than cells of text

    // Fills in what the game must be started with. It may start a helper, but no thread.
    void *(*open)(game_t *game, const options_t *options, game_desc_t *desc);
    void (*close)(void *self); // the game is gone by then

    void (*send_input)(void *self, const input_t *input);
    // Runs the game until it waits for an input that comes `span` nanoseconds from now, or ends.
    void (*wait_for_input)(void *self, int64_t span);

    // The picture, which must last until the next step.
    void (*frame)(void *self, dt_screen_t *screen);
    // The picture without the options' masks, as one hash, and as the fields of a checkpoint. The
    // fields stand in for the state of a game whose state is not read.
    uint64_t (*hash)(void *self);
    void (*list)(void *self, dt_fields_t *fields);

    // The rest is optional. The harness is offered only what a display has.

    // The display's own part of a snapshot. process/ sees to the game's memory and files. `restore`
    // comes once the game is back.
    GBytes *(*save)(void *self);
    void (*restore)(void *self, GBytes *saved);

    uint32_t (*scene)(void *self); // see dt_scene

    // For the search (search/features.h), which needs the first. The second passes on each number
    // that the picture shows, under a name that says what it is and where.
    void (*sketch)(void *self, sketch_t *sketch);
    void (*list_numbers)(void *self, number_fn *found, void *user);

    const dt_mark_t *marks;
    int mark_count;
    void (*read_marks)(void *self, int *values);

    bool (*can_resize)(void *self);                    // asked once, after the game's start
    void (*resize)(void *self, int width, int height); // as a player would, before the next step
    void (*set_focus)(void *self, dt_focus_t focus);   // likewise
} display_ops_t;

typedef struct {
    const display_ops_t *ops;
    void *self;
} display_t;

// Makes a table known before main runs.
#define REGISTER_DISPLAY(ops)                                                                      \
    __attribute__((constructor)) static void register_##ops(void) {                                \
        display_register(&(ops));                                                                  \
    }

void display_register(const display_ops_t *ops);
const display_ops_t *display_named(const char *name); // gives up if there is none

#endif
