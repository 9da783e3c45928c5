// Finds the numbers on a terminal's screen: those with a label, as in "Dlvl:3" or "150 feet", and
// the positions of the cursor and of the sign @, which is the player in most games.
//
// A labelled number is named by its label and its row, as in "Dlvl@23". So a page of help that
// mentions "Dlvl:5" is not taken for the status line.
#ifndef LABELS_H
#define LABELS_H

#include "../display.h"
#include "emulator.h"

typedef struct labels labels_t; // remembers each row's numbers until the row changes

labels_t *labels_new(void); // release it with free
void labels_list(labels_t *labels, const picture_t *picture, number_fn *found, void *user);

#endif
