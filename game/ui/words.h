// What the player is told things are called. Files use the names in sim/rules.h instead.
#ifndef COMEDOWN_UI_WORDS_H
#define COMEDOWN_UI_WORDS_H

#include "sim/rules.h"

extern const char *const item_words[ITEM_KIND_COUNT];
extern const char *const creature_words[CREATURE_KIND_COUNT];
extern const char *const bonus_words[BONUS_COUNT];
extern const char *const mind_words[MIND_STATE_COUNT];
extern const char *const ending_words[ENDING_COUNT];

extern const char farewell_note[];

// Rounded up, so that a living player never reads 0.
static inline int32_t mind_in_points(int32_t half_points) {
    return (half_points + MIND_POINT - 1) / MIND_POINT;
}

#endif
