// The host runs a game that was never written for doubletake, and serves the wire protocol on its
// behalf. To the harness, the host is then one more game.
//
//     harness ── ZeroMQ ── serve.c ─┬─ display/  inputs in, pictures out ─┐
//                                   ├─ state/    reads the variables ─────┼─ the game, with the
//                                   └─ process/  starts, runs and stops ──┘  shim preloaded
//
// The game stands still nearly all the time. When the harness sends an input, the host passes it
// to the display, and lets the game run until it waits for its player again. That is one step. The
// host then answers questions about the picture and the state, until the next input comes.
//
// Where to read on:
//
//     main.c               chooses the display and the state reader, and starts the game
//     serve.c              the loop of steps
//     stepping.h           what a step is: a key press, or a tick
//     protocol.h           the answers to the harness's other requests
//     search/features.h    what the harness's search is told after each move
//     film.h               a file that records a checkpoint for each step
//     display/display.h    the interface behind which the terminal and SDL stand
//     state/reader.h       the interface behind which the readers of state stand
//     values/main.c        a program of its own, which gives that reader to the search for suspects
//     process/game.h       the game's process, its snapshots and its sandbox
//
// display/ and state/ use process/, and neither knows of the other or of this file.
#ifndef HOST_H
#define HOST_H

#include "display/display.h"
#include "film.h"
#include "state/state.h"

struct host {
    const options_t *options;
    const volatile sig_atomic_t *stop; // set by SIGTERM and SIGINT
    game_t *game;
    display_t display;
    state_t *state;
    film_t *film;     // NULL unless the options ask for one
    bool is_searched; // the client has asked for features, so not every frame need be drawn

    // Says which line of the film goes with the present moment, counting from 0. A game that runs
    // by ticks counts them even with no film. It is -1 until there is such a line.
    int64_t step;
    GBytes *saved_displays[SLOT_COUNT]; // the display's part of each snapshot
};

#endif
