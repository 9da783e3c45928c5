// What keys mean during play, and what they are called.
#ifndef COMEDOWN_UI_KEYS_H
#define COMEDOWN_UI_KEYS_H

#include "sim/rules.h"
#include "ui/backend.h"

enum {
    KEY_NAME_MAX = 32
};

// The capital that a letter key types, with or without Shift. 0 for any other key, and for a
// letter with Ctrl or Alt, which belongs to the desktop.
char key_letter(keypress_t key);

// False if the key gives no command.
bool key_to_command(keypress_t key, command_t *command);

// As in a script of docs/protocol.md: "Ctrl+Left".
void key_spell(keypress_t key, char name[KEY_NAME_MAX]);

#endif
