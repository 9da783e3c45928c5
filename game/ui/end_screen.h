#ifndef COMEDOWN_UI_END_SCREEN_H
#define COMEDOWN_UI_END_SCREEN_H

#include "sim/sim.h"
#include "ui/dialog.h"

// The outcome and score of a game that has ended.
void end_screen(const sim_t *sim, const char *footer, dialog_t *dialog);

#endif
