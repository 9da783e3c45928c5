#include "output.h"

#include <errno.h>
#include <unistd.h>

enum {
    TERMINAL_BYTES = 4096 // Linux's N_TTY_BUF_SIZE: a game can write this much before anybody reads
};

static void pass_on(output_t *output) {
    if (output->is_echoed)
        print_plainly(output->bytes, output->size, stdout);
    transcript_note_output(&output->transcript, output->bytes, output->size);
    if (output->desc->on_output)
        output->desc->on_output(output->desc->display, output->bytes, output->size);
}

void output_begin_step(output_t *output, int64_t now) {
    output->size = 0;
    transcript_begin_step(&output->transcript, now);
}

bool output_read(output_t *output) {
    if (output->size == sizeof output->bytes) {
        pass_on(output);
        output->size = 0;
    }
    size_t room = sizeof output->bytes - output->size;
    ssize_t size = read(output->terminal, &output->bytes[output->size], room);
    if (size > 0)
        output->size += (size_t)size;
    return size > 0 || (size < 0 && errno == EINTR);
}

static void read_all_and_pass_on(output_t *output) {
    while (output_read(output) && !*output->stop)
        continue;
    pass_on(output);
}

void output_pass_on_in_mid_step(output_t *output) {
    read_all_and_pass_on(output);
    output->size = 0;
}

void output_end_step(output_t *output) {
    read_all_and_pass_on(output);
    output->was_short = output->size < TERMINAL_BYTES;
}
