// Puts a whole frame together.
#ifndef COMEDOWN_UI_SCREEN_H
#define COMEDOWN_UI_SCREEN_H

#include "ui/app.h"

// Resizes `grid` to the app's size and paints every cell. Of the app, only its atlas changes.
motion_t screen_draw(app_t *app, grid_t *grid);

// The map and sidebar of a game as the protocol's screen, with colours. The caller frees it.
char *screen_json(const sim_t *sim);

#endif
