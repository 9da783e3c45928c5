#include "transcript.h"

#include "../../shim/channel.h"
#include "../../shim/complaints.h"
#include "doubletake.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// How long before its end a game may have said why, or have been asked to quit.
#define LAST_WORDS_SPAN SECOND     // ten keys, by judgement
#define QUITTING_SPAN (SECOND / 2) // five keys: "quit" and Enter, or Q and an answer

enum {
    ESCAPE = 27
};

// Returns the last byte of the sequence whose Esc comes just before `at`.
static const char *skip_sequence(const char *at, const char *last) {
    if (*at == ']' || *at == 'P') { // a string, up to Bell or to Esc and a backslash
        while (at < last && *at != '\a' && !(*at == '\\' && at[-1] == ESCAPE))
            at++;
        return at;
    }
    bool has_parameters = *at == '[';
    at += has_parameters && at < last;
    while (at < last && *at >= ' ' && *at < (has_parameters ? '@' : '0'))
        at++;
    return at;
}

void print_plainly(const char *bytes, size_t size, FILE *file) {
    bool mid_line = false;
    for (const char *at = bytes, *end = bytes + size; at < end; at++) {
        if (*at == ESCAPE && at + 1 < end) {
            at = skip_sequence(at + 1, end - 1);
            if (mid_line && *at && strchr("Hdl", *at)) { // the cursor went to another line
                putc('\n', file);
                mid_line = false;
            }
        } else if ((unsigned char)*at >= ' ' || *at == '\n' || *at == '\t') {
            putc(*at, file);
            mid_line = *at != '\n';
        }
    }
    fflush(file);
}

// ---- Listening ---------------------------------------------------------------------------------

static void append(excerpt_t *excerpt, const char *bytes, size_t size) {
    if (size > EXCERPT_BYTES) {
        bytes += size - EXCERPT_BYTES;
        size = EXCERPT_BYTES;
    }
    size_t kept = excerpt->size < EXCERPT_BYTES - size ? excerpt->size : EXCERPT_BYTES - size;
    if (kept < excerpt->size)
        memmove(excerpt->bytes, &excerpt->bytes[excerpt->size - kept], kept);
    memcpy(&excerpt->bytes[kept], bytes, size);
    excerpt->size = kept + size;
}

static void clear(step_output_t *step) {
    step->terminal.size = step->errors.size = step->files.size = 0;
}

void transcript_begin_step(transcript_t *transcript, int64_t now) {
    if (transcript->steps[transcript->current].terminal.size)
        transcript->current = !transcript->current;
    clear(&transcript->steps[transcript->current]);
    transcript->steps[transcript->current].time = now;
}

// An answer to "Really quit?", or the rest of the word.
static bool may_confirm_quitting(int code) {
    return code > 0 && code < DT_KEY_UP && strchr("YUIT \n", code);
}

// The usual ways out of a game: Q, Esc, Alt+F4, and Ctrl with C, D, X or the like.
void transcript_note_key(transcript_t *transcript, int code, bool ctrl, int64_t now) {
    if (code == 'Q' || code == DT_KEY_ESC || code == DT_KEY_F1 + 3 || ctrl)
        transcript->quitting_until = now + QUITTING_SPAN;
    else if (code < DT_KEY_CTRL && !may_confirm_quitting(code))
        transcript->quitting_until = 0;
}

void transcript_note_output(transcript_t *transcript, const char *bytes, size_t size) {
    append(&transcript->steps[transcript->current].terminal, bytes, size);
}

void transcript_note_log(transcript_t *transcript, int descriptor, const char *bytes, size_t size) {
    step_output_t *step = &transcript->steps[transcript->current];
    append(descriptor == STDERR_FILENO ? &step->errors : &step->files, bytes, size);
}

void transcript_forget(transcript_t *transcript) {
    clear(&transcript->steps[0]);
    clear(&transcript->steps[1]);
    transcript->quitting_until = 0;
}

// ---- Telling -----------------------------------------------------------------------------------

static bool print_if_complaint(const excerpt_t *excerpt) {
    if (!may_be_complaint(excerpt->bytes, excerpt->size))
        return false;
    print_plainly(excerpt->bytes, excerpt->size, stderr);
    fputs("\n[the game went on]\n", stderr);
    return true;
}

void transcript_print_complaints(const transcript_t *transcript) {
    const step_output_t *step = &transcript->steps[transcript->current];
    if (!print_if_complaint(&step->errors))
        print_if_complaint(&step->terminal);
    print_if_complaint(&step->files);
}

// Its last line that is not blank, which the caller frees. It is empty if there is none.
static char *last_line(const excerpt_t *excerpt) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    print_plainly(excerpt->bytes, excerpt->size, file);
    fclose(file);
    while (size && isspace((unsigned char)text[size - 1]))
        text[--size] = '\0';
    const char *line = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    return memmove(text, line, strlen(line) + 1);
}

void transcript_explain_end(const transcript_t *transcript) {
    const step_output_t *last = &transcript->steps[transcript->current];
    const step_output_t *before = &transcript->steps[!transcript->current];
    const step_output_t *spoken = last;
    // A game may print its error, and exit only after the next key or frame.
    char *line = last_line(&last->terminal);
    if (strlen(line) <= 1 && last->time - before->time <= LAST_WORDS_SPAN) { // at most an echo
        spoken = before;
        print_plainly(before->terminal.bytes, before->terminal.size, stderr);
    }
    free(line);

    if (may_be_complaint(last->files.bytes, last->files.size)) {
        fputc('\n', stderr);
        print_plainly(last->files.bytes, last->files.size, stderr);
    }
    line = last_line(&spoken->errors);
    if (last->time < transcript->quitting_until)
        fputs("\n[after a key that may quit]\n", stderr);
    else if (*line)
        fprintf(stderr, "\n[on standard error] %s\n", line);
    free(line);
}
