// The match in progress. Every input passes the recorder on its way to the rules.
//
// A recording is the seed, and then one line for each tick with both players' inputs.
#ifndef MATCH_H
#define MATCH_H

#include "rules.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    input_t held;
    input_t pressed; // since the last tick, and maybe let go again
} buttons_t;

extern duel_t duel;
extern int seat; // the player whose machine this is

void match_begin(uint64_t seed, FILE *recording); // which may be NULL
void match_record(FILE *recording);               // from now on
void match_tick(const buttons_t buttons[PLAYERS]);

// Each is false if the file has no more to give.
bool replay_begin(FILE *file);
bool replay_tick(FILE *file);

FILE *open_or_exit(const char *path, const char *mode);

#endif
