// What game.c shares with snapshots.c. Nothing outside this folder includes it.
#ifndef GAME_PRIVATE_H
#define GAME_PRIVATE_H

#include "channel.h"
#include "coverage.h"
#include "game.h"
#include "output.h"
#include "pseudo_terminal.h"
#include "supervisor.h"

struct game {
    const options_t *options;
    const volatile sig_atomic_t *stop;
    game_desc_t desc;
    pty_t pty;
    channel_t channel;
    supervisor_t supervisor;
    coverage_header_t *coverage; // NULL if none is measured

    pid_t process; // whose end is the game's: the first one, or else a restored copy
    pid_t waiter;  // the one that last stopped, outside the sandbox's numbering
    int64_t now;
    bool has_run, has_waited, needs_input, is_over;
    int fault; // a signal such as SIGSEGV, since it last waited
    int status;
    char *copied_for; // the request that the shim has answered since the game stopped, or NULL

    pty_state_t *saved_ptys[SLOT_COUNT]; // NULL for a slot that holds no snapshot
    bool has_snapshots;

    output_t output;
};

// Waits for the shim's answer to the last order. False if the game ended first, or we are to stop.
bool game_await_news(game_t *game, news_t *news);

int game_ask_supervisor(game_t *game, task_t task); // returns an errno, or 0

#endif
