// The hosted game's process: starting it, running it one step at a time, and seeing it end.
//
//     host ─┬─ channel.h ───────────────────── the shim, which is preloaded into the game
//           ├─ pseudo_terminal.h, output.h ─── the game's standard streams
//           └─ supervisor.h ────────────────── the game's parent, and its sandbox's first process
//
// The game runs only during game_run. The shim stops it whenever it would wait for its player,
// says so on the channel, and waits there for the order to go on. Meanwhile the host can read its
// picture and its memory, or have it fork itself as a snapshot (snapshots.c).
//
// The game is not the host's child, because it lives in namespaces of its own (sandbox/). The
// supervisor is a fork of the host that looks after it from inside them. It finds the program
// (program.h), starts it (launch.h), reports its end, and takes everything with it when the host
// goes.
#ifndef GAME_H
#define GAME_H

#include "../../shim/channel.h"
#include "../options.h"

#include <sys/types.h>

enum {
    SLOT_COUNT = 256 // for snapshots. docs/hosting.md promises it
};

typedef struct game game_t;

// What the game is started with, beyond the options. The display fills in the first two groups.
typedef struct {
    const char *made_for;  // ends the sentence "Check that it is a game for ...", in messages
    const char *shim;      // the file name of the build of the shim to preload
    const char *make_goal; // which builds that file

    // Optional. The first is called in the game's own process, just before its program runs. By
    // then the environment is that of a machine with a terminal and no screen. `shim` is a path.
    void (*set_environment)(void *display, const char *shim);
    // The second gets what the game has written to its terminal.
    void (*on_output)(void *display, const char *bytes, size_t size);
    void *display;

    // Optional. The game also stops in mid-step, on each occasion up to this one, for a call.
    occasion_t last_occasion;
    void (*on_stop)(void *observer, occasion_t occasion);
    void *observer;
} game_desc_t;

game_t *game_new(const options_t *options, const volatile sig_atomic_t *stop);
void game_send_descriptor(game_t *game, int descriptor); // to the shim, which gets a copy
void game_start(game_t *game, const game_desc_t *desc);  // call before starting any thread
void game_destroy(game_t *game);

// Lets the game run until it waits for input again, or has ended, or `stop` is set. `span` is the
// virtual time until that input, in nanoseconds. The first call only waits for the game's start.
void game_run(game_t *game, int64_t span);

// Call after the game's start. Gives up on a program that has ended without asking for input.
void game_check_start(game_t *game);

void game_type(game_t *game, const char *bytes, size_t size); // on its terminal
void game_note_key(game_t *game, int code, bool ctrl);        // one that goes down, on any display

pid_t game_process(const game_t *game);    // the one that waits, as the host knows it
int64_t game_time(const game_t *game);     // nanoseconds of virtual time
bool game_needs_input(const game_t *game); // time alone would not wake it
bool game_reads_lines(const game_t *game); // its terminal gives it nothing until Enter

// How many points of the game's code are in the coverage log so far. It is 0 with no such log.
uint32_t game_code_hits(const game_t *game);

bool game_is_over(const game_t *game);
int game_status(const game_t *game); // then: its exit code, or minus the signal that it died of
void game_print_last_words(const game_t *game);

// As `ask_for_objects` in ../state/reader.h. The game must stand still.
void game_ask_for_objects(void *self, const char *request, bool checks_names);

// These cover the game's memory, its files and its terminal's modes, but not the display.
bool game_snapshot(game_t *game, int slot, dt_error_t *error);
bool game_restore(game_t *game, int slot, dt_error_t *error); // also once it is over
bool game_has_snapshots(const game_t *game);

#endif
