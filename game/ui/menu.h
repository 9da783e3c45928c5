#ifndef COMEDOWN_UI_MENU_H
#define COMEDOWN_UI_MENU_H

#include "ui/app.h"

void menu_open(app_t *app);

// An entry is chosen by its letter, or by Up, Down and Enter.
void menu_key(app_t *app, keypress_t key);

void menu_dialog(const app_t *app, dialog_t *dialog);

#endif
