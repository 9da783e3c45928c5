// The film: a file with one line, called a take, for each time that the host looks at the game.
//
//     [milliseconds, checkpoint, "hash of the picture"]
//
// If the game was not waiting for its player, "output" or "exit" follows as a fourth item.
// The harness holds a live game's film against that of its playback, or of a second run. Beside
// the film lies a file whose name ends in ".left-out". Each of its lines has a path that was not
// read, a tab, and the reason.
#ifndef FILM_H
#define FILM_H

#include "game.h"

void film_open(const options_t *options); // does nothing if they name no film

// `list_fields` is called with `context`, to make the checkpoint.
void film_take(game_t *game, occasion_t occasion, dt_fields_fn *list_fields, void *context,
               uint64_t picture_hash);

// Writes the whole state beside the film, in a file whose name ends in ".dump".
void film_dump(const options_t *options, dt_fields_fn *list_fields, void *context);

#endif
