// libvterm 0.1 spins, or overruns its arrays, on some control sequences. The host would hang or
// crash, and the game would get the blame. So a game's output passes through this filter first.
#ifndef ESCAPE_FILTER_H
#define ESCAPE_FILTER_H

#include <stddef.h>
#include <vterm.h>

// All zeros to begin with. It lasts between calls, since a sequence may come in pieces.
typedef struct {
    enum {
        IN_TEXT,
        AFTER_ESCAPE,
        IN_SEQUENCE, // after Esc [
        IN_STRING
    } place;
    char last_printed;
    int separators, number;
} escape_filter_t;

void escape_filter_write(escape_filter_t *filter, VTerm *vterm, const char *bytes, size_t size);

#endif
