// What one step of a game is. Each display names one of two ways:
//
//     by_keys    a key press, and the time until the player's next one. For turn-based games
//     by_ticks   one frame, with the controls that have changed since the last. For real time
//
// All that follows from this choice is in stepping.c, so a new display only has to pick one.
#ifndef STEPPING_H
#define STEPPING_H

#include "process/game.h"

typedef struct host host_t;

// What the player does in one step.
typedef struct {
    bool has_key; // by keys only
    dt_key_t key;
    const dt_change_t *changes; // by ticks only
    int change_count;
    bool is_unseen; // by ticks only: the frame need not be drawn
    int64_t span;   // the virtual time until the next input, in nanoseconds
} input_t;

typedef struct {
    int players; // as in dt_server_desc_t: 0 for a game that takes keys

    // Optional. Adds to what the game is started with.
    void (*prepare)(host_t *host, game_desc_t *desc);

    // Each fills in the next input, or returns false if there will be none. The first answers the
    // client's requests until one brings an input. The second is for an unattended game.
    bool (*receive)(dt_server_t *server, input_t *input);
    bool (*idle)(const host_t *host, input_t *input);

    // Called after the game's start and after each step. Opens the state, and adds to the film.
    void (*look)(host_t *host);
} stepping_t;

extern const stepping_t by_keys, by_ticks;

#endif
