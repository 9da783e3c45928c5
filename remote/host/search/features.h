// Tells the harness's search what each move of a burst has led to.
//
// A burst is a script with the word `!` after each move. For each `!` the host reports a few
// flags, a sketch of the picture, how much code has run, and those numbers that have changed:
//
//     ../display/display.h    sketches the picture, and finds the numbers on a screen
//     variables.h             reads the numbers in the game's memory
//     numbers.h               keeps the last value of each, and reports the changes
//
// The host ends a burst early if the game ends or comes to another prompt, since the rest of the
// moves were not chosen for that. What the features mean is for the harness to decide.
// docs/protocol.md has the format.
#ifndef HOST_FEATURES_H
#define HOST_FEATURES_H

#include "../host.h"

void offer_features(dt_server_t *server, host_t *host); // unless the display cannot sketch

#endif
