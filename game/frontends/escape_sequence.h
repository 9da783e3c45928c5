// The sequences that xterm, rxvt and the Linux console send for arrows, numpad and function keys.
#ifndef COMEDOWN_FRONTENDS_ESCAPE_SEQUENCE_H
#define COMEDOWN_FRONTENDS_ESCAPE_SEQUENCE_H

#include "ui/backend.h"

// `bytes` starts with ESC [ or ESC O, and `key` as CODE_NONE. Returns the length of the sequence,
// or 0 if it has not ended.
size_t escape_sequence_decode(const char *bytes, size_t length, keypress_t *key);

#endif
