// What each player holds, and the words of scripts that change it and run ticks.
#ifndef DT_CONTROLS_H
#define DT_CONTROLS_H

#include "buffer.h"
#include "keys.h"

// All zeros is every control at rest.
typedef struct dt_controls {
    dt_buffer_t held;    // a dt_change_t for each control that is not at rest: a handful
    dt_buffer_t changes; // a dt_change_t for each change that no tick has had yet
} dt_controls_t;

// Whether a word is anything but a key. It is known by its punctuation.
bool dt_is_tick_word(const char *text, size_t length);

// Parses a word such as "+Left", "1:MouseX=40", "*12x16?#" or "?".
bool dt_parse_tick_word(const char *text, size_t length, dt_word_t *word, dt_error_t *error);

// These two return false if memory ran out.
bool dt_controls_change(dt_controls_t *controls, const dt_word_t *word);
bool dt_controls_copy(dt_controls_t *to, const dt_controls_t *from);

void dt_controls_forget_changes(dt_controls_t *controls);
void dt_controls_free(dt_controls_t *controls); // leaves them at rest

dt_tick_t dt_controls_tick(const dt_controls_t *controls);

// The first key that player 0 pressed in a tick, if any.
bool dt_key_from_tick(const dt_tick_t *tick, dt_key_t *key);

#endif
