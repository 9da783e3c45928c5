// What the harness gets to read of a game's output, as plain text on our standard error: its last
// words, and whatever looks like a failure while it plays on. drivers/endings.py judges both, and
// knows the notes in brackets that are added here.
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    EXCERPT_BYTES = 32 << 10 // some 400 lines, which holds a long stack trace
};

// The end of some text.
typedef struct {
    char bytes[EXCERPT_BYTES];
    size_t size;
} excerpt_t;

typedef struct {
    excerpt_t terminal, errors, files; // `errors` is standard error, which is on the terminal too
    int64_t time;
} step_output_t;

// Starts zeroed.
typedef struct {
    step_output_t steps[2]; // this one, and the last before it that printed something
    int current;
    int64_t quitting_until; // virtual time
} transcript_t;

// Leaves out escape sequences and control characters.
void print_plainly(const char *bytes, size_t size, FILE *file);

void transcript_begin_step(transcript_t *transcript, int64_t now);
void transcript_note_key(transcript_t *transcript, int code, bool ctrl, int64_t now);
void transcript_note_output(transcript_t *transcript, const char *bytes, size_t size);
void transcript_note_log(transcript_t *transcript, int descriptor, const char *bytes, size_t size);
void transcript_forget(transcript_t *transcript); // the game is put back to an earlier time

// After a step that the game has survived, or in which it has exited with 0.
void transcript_print_complaints(const transcript_t *transcript);

// After any other end. The caller has printed the last step's output on the terminal.
void transcript_explain_end(const transcript_t *transcript);

#endif
