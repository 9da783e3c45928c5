// The bytes that terminals send for keys. Terminfo describes few of the modified arrows and
// numpad keys, so the sequences of xterm, rxvt and the Linux console are all understood directly.
#ifndef COMEDOWN_FRONTENDS_TERMINAL_KEYS_H
#define COMEDOWN_FRONTENDS_TERMINAL_KEYS_H

#include "ui/backend.h"

// Decodes the first key of `length` > 0 bytes, and returns how many it took: 0 if more must come
// first, which is never so when `final`. An unknown sequence is taken whole, as CODE_NONE, so that
// its letters do not pass for keys.
size_t terminal_decode_key(const char *bytes, size_t length, bool final, keypress_t *key);

#endif
