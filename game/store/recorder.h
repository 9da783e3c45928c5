// Writes the lines of a replay. While no file is open, every call does nothing.
#ifndef COMEDOWN_STORE_RECORDER_H
#define COMEDOWN_STORE_RECORDER_H

#include "sim/sim.h"
#include "store/problem.h"
#include "store/text.h"

// Zero is a closed recorder.
typedef struct {
    char *path; // NULL while closed
    int descriptor;
    text_t pending;
    bool failed; // a write did, which closed the file
    problem_t failure;
} recorder_t;

// Claims a missing or empty file for a closed recorder.
bool recorder_open(recorder_t *recorder, const char *path, problem_t *problem);

// These add a line to what is pending.
void recorder_add_header(recorder_t *recorder, uint64_t seed, bool invincible);
void recorder_add_command(recorder_t *recorder, command_t command);
void recorder_add_load(recorder_t *recorder, const char *save); // valid JSON, on any lines
void recorder_add_line(recorder_t *recorder, const char *line, size_t length);
void recorder_add_checkpoint(recorder_t *recorder, const sim_t *sim, uint32_t step, bool full);
void recorder_add_note(recorder_t *recorder, const char *key, uint32_t delay_ms, int width,
                       int height);

// Hands what is pending to the kernel, where it outlives a crash of the game.
void recorder_flush(recorder_t *recorder);

// Flushes if at least this many bytes are pending.
void recorder_flush_from(recorder_t *recorder, size_t bytes);

// Flushes first.
void recorder_close(recorder_t *recorder);

#endif
