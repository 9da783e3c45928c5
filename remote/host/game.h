// A hosted game, which runs only during these calls.
#ifndef GAME_H
#define GAME_H

#include "../shim/channel.h"
#include "display.h"

#include <sys/types.h>

typedef struct game game_t;

// Call before starting any thread. Nothing that the game does is seen until game_begin.
game_t *game_new(const options_t *options, const volatile sig_atomic_t *stop);
void game_destroy(game_t *game);

// A terminal game that is filmed with its state also stops on other occasions than a wait for
// input. `look` is then called, and the game goes on.
void game_on_stop(game_t *game, void (*look)(game_t *game, occasion_t occasion));

// Each returns when the game waits for input again, or has ended, or `stop` is set.
void game_begin(game_t *game);
void game_press(game_t *game, const dt_key_t *key);
void game_run_unattended(game_t *game);    // until only a key could wake it. Prints its output
void game_run(game_t *game, int64_t span); // with no key, for that many nanoseconds

void game_note_key(game_t *game, int code, bool ctrl); // one that goes down in its window

int game_channel(const game_t *game);   // the host's end
pid_t game_process(const game_t *game); // the one that waits, as the host knows it
int64_t game_time(const game_t *game);  // nanoseconds of virtual time

picture_t game_picture(game_t *game);
bool game_reads_lines(const game_t *game); // it gets nothing until Enter

bool game_is_over(const game_t *game);
int game_status(const game_t *game); // then: its exit code, or minus the signal that it died of
void game_print_last_words(const game_t *game);

bool game_snapshot(game_t *game, int slot, dt_error_t *error);
bool game_restore(game_t *game, int slot, dt_error_t *error); // also once it is over
bool game_has_snapshots(const game_t *game);

#endif
