#ifndef COMEDOWN_UI_SIDEBAR_H
#define COMEDOWN_UI_SIDEBAR_H

#include "sim/sim.h"
#include "ui/grid.h"

// Fills the grid's last GRID_SIDEBAR_WIDTH columns. `escape_hint` says what Esc does.
void sidebar_draw(const sim_t *sim, const char *escape_hint, grid_t *grid);

#endif
