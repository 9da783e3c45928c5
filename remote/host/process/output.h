// Collects what the game writes to its terminal in one step, for the display and the transcript.
//
// They get it in pieces that do not depend on how our reads happened to fall: all at the end of
// the step, or a full buffer at a time. So they do the same in every run.
#ifndef OUTPUT_H
#define OUTPUT_H

#include "game.h"
#include "transcript.h"

enum {
    // Enough to redraw an 80x24 screen many times over, in full colour. More only needs two pieces.
    OUTPUT_BYTES = 256 << 10
};

typedef struct {
    int terminal;            // the descriptor to read
    const game_desc_t *desc; // names the display
    bool is_echoed;          // on our own standard output, as plain text
    const volatile sig_atomic_t *stop;

    char bytes[OUTPUT_BYTES]; // still there after the step, as the game's last words
    size_t size;
    bool was_short; // in the last step: the kernel could have held all of it
    transcript_t transcript;
} output_t;

void output_begin_step(output_t *output, int64_t now);

// Says whether there was any. A read that finds none has waited for all that was on its way.
bool output_read(output_t *output);

// Both read all that the game has written, and pass it on.
void output_pass_on_in_mid_step(output_t *output);
void output_end_step(output_t *output);

#endif
