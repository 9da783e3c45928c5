// The film: a file with one line for each time that the host looks at the game.
//
//     [milliseconds, checkpoint, "hash of the picture"]
//
// If the game was not waiting for its player, "output" or "exit" follows as a fourth item.
// The harness compares a live game's film with that of its playback, or of a second run. Beside
// the film lies a file whose name ends in ".left-out". Each of its lines has a path of the state
// that was not read, a tab, and the reason.
#ifndef FILM_H
#define FILM_H

#include "../shim/channel.h"

#include <doubletake.h>

typedef struct film film_t;

film_t *film_new(const char *path); // it stays open until the host exits

// `time` is virtual, in nanoseconds. `checkpoint` may be NULL.
void film_add(film_t *film, int64_t time, const char *checkpoint, uint64_t picture_hash,
              occasion_t occasion);

void film_note_left_out(void *film, const char *path, const char *reason);

// Writes the whole state beside the film, in a file whose name ends in ".dump".
void film_dump(film_t *film, dt_fields_fn *list_fields, void *context);

#endif
