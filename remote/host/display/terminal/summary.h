// Hashes of a terminal's whole picture, made from those of its rows.
#ifndef SUMMARY_H
#define SUMMARY_H

#include "row.h"

typedef struct {
    uint64_t text, colours;
    uint64_t prompt; // what the cursor rests on or follows
} picture_hashes_t;

picture_hashes_t hashes_of(const picture_t *picture);

// Where things are, whatever the counters and messages say. What is being typed is left out too.
uint64_t layout_of(const picture_t *picture);

#endif
