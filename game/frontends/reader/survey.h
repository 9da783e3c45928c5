// Answers to the reader's questions. They come from the map as it is drawn, so a listener learns
// all that a watcher would, and no more. Each call writes sentences, and no newline.
#ifndef COMEDOWN_FRONTENDS_READER_SURVEY_H
#define COMEDOWN_FRONTENDS_READER_SURVEY_H

#include <stdio.h>

#include "ui/map.h"

typedef struct {
    FILE *out;
    const sim_t *sim;
    atlas_t atlas;
    grid_t grid;
} survey_t;

// Where the player stood and how far they saw. A radius of 0 sees nothing.
typedef struct {
    point_t at;
    int32_t radius;
} vantage_t;

extern const char *const direction_words[DIRECTION_COUNT];

void survey_free(survey_t *survey);

// Such as "3 north 2 east".
void survey_say_place(const survey_t *survey, point_t cell);

void survey_status(survey_t *survey);
void survey_creatures(survey_t *survey);
void survey_items(survey_t *survey);
void survey_directions(survey_t *survey);
void survey_friend(survey_t *survey);

// For each turn's line: the nearest creatures, and the items that were not in sight from `before`.
// Each sentence begins with a space.
void survey_glance(survey_t *survey, vantage_t before);

#endif
