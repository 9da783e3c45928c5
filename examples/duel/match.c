#include "match.h"

#include <inttypes.h>
#include <stdlib.h>

duel_t duel;
int seat;
static FILE *recorder;

void match_begin(uint64_t seed, FILE *recording) {
    recorder = recording;
    if (recorder)
        fprintf(recorder, "duel %" PRIu64 "\n", seed);
    rules_begin(&duel, seed);
}

void match_tick(const buttons_t buttons[PLAYERS]) {
    input_t inputs[PLAYERS];
    for (int p = 0; p < PLAYERS; p++)
        inputs[p] = (buttons[p].held & ~TURN) | buttons[p].pressed;
    if (recorder)
        fprintf(recorder, "%d %d\n", inputs[0], inputs[1]);
    rules_tick(&duel, inputs);
}

void match_record(FILE *recording) {
    recorder = recording;
}

bool replay_begin(FILE *file) {
    uint64_t seed = 0;
    if (fscanf(file, "duel %" SCNu64 " ", &seed) != 1)
        return false;
    rules_begin(&duel, seed);
    return true;
}

bool replay_tick(FILE *file) {
    input_t inputs[PLAYERS];
    if (fscanf(file, "%" SCNu8 " %" SCNu8 " ", &inputs[0], &inputs[1]) != PLAYERS)
        return false;
    rules_tick(&duel, inputs);
    return true;
}

FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(2);
    }
    return file;
}
