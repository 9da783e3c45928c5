// Tells what has changed on screen since the last telling, a line for each thing.
#ifndef COMEDOWN_FRONTENDS_READER_NEWS_H
#define COMEDOWN_FRONTENDS_READER_NEWS_H

#include "frontends/reader/survey.h"
#include "ui/app.h"

// What the player has heard. All zero before the first telling.
typedef struct {
    bool begun;
    uint32_t step;
    player_t player; // only its numbers are read
    vantage_t vantage;
    bool in_dialog;
    dialog_t dialog;
    char notice[DIALOG_TEXT_MAX];
    char viewer_status[VIEWER_STATUS_MAX];
} heard_t;

void tell_news(const app_t *app, survey_t *survey, heard_t *heard);

#endif
