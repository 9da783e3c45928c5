#ifndef COMEDOWN_UI_HELP_H
#define COMEDOWN_UI_HELP_H

#include "ui/dialog.h"

enum {
    HELP_PAGE_COUNT = 6
};

// `page` counts from 0.
void help_page(int page, dialog_t *dialog);

#endif
