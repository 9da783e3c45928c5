#include "ui/keys.h"

#include <stdio.h>

typedef struct {
    bool bound;
    command_t command;
} binding_t;

static const binding_t bindings[CODE_COUNT] = {
    [CODE_UP] = {true, COMMAND_NORTH},
    [CODE_DOWN] = {true, COMMAND_SOUTH},
    [CODE_LEFT] = {true, COMMAND_WEST},
    [CODE_RIGHT] = {true, COMMAND_EAST},

    [CODE_NUMPAD0 + 8] = {true, COMMAND_NORTH},
    [CODE_NUMPAD0 + 2] = {true, COMMAND_SOUTH},
    [CODE_NUMPAD0 + 4] = {true, COMMAND_WEST},
    [CODE_NUMPAD0 + 6] = {true, COMMAND_EAST},
    [CODE_NUMPAD0 + 7] = {true, COMMAND_NORTHWEST},
    [CODE_NUMPAD0 + 9] = {true, COMMAND_NORTHEAST},
    [CODE_NUMPAD0 + 1] = {true, COMMAND_SOUTHWEST},
    [CODE_NUMPAD0 + 3] = {true, COMMAND_SOUTHEAST},

    [CODE_LETTER('K')] = {true, COMMAND_NORTH},
    [CODE_LETTER('J')] = {true, COMMAND_SOUTH},
    [CODE_LETTER('H')] = {true, COMMAND_WEST},
    [CODE_LETTER('L')] = {true, COMMAND_EAST},
    [CODE_LETTER('Y')] = {true, COMMAND_NORTHWEST},
    [CODE_LETTER('U')] = {true, COMMAND_NORTHEAST},
    [CODE_LETTER('B')] = {true, COMMAND_SOUTHWEST},
    [CODE_LETTER('N')] = {true, COMMAND_SOUTHEAST},

    [CODE_LETTER('E')] = {true, COMMAND_EAT},
    [CODE_D0 + 1] = {true, COMMAND_EAT},
    [CODE_D0 + 2] = {true, COMMAND_USE_DOSE},
    [CODE_D0 + 3] = {true, COMMAND_USE_CARDINAL_DOSE},
    [CODE_D0 + 4] = {true, COMMAND_USE_DIAGONAL_DOSE},
    [CODE_D0 + 5] = {true, COMMAND_USE_STRONG_DOSE},
};

static bool is_letter(key_code_t code) {
    return code >= CODE_A && code <= CODE_Z;
}

char key_letter(keypress_t key) {
    return (char)(is_letter(key.code) && !key.ctrl && !key.alt ? 'A' + (key.code - CODE_A) : 0);
}

bool key_to_command(keypress_t key, command_t *command) {
    if (!bindings[key.code].bound || (is_letter(key.code) && !key_letter(key))) {
        return false;
    }
    *command = bindings[key.code].command;
    if (key.code == CODE_LEFT || key.code == CODE_RIGHT) {
        bool west = key.code == CODE_LEFT;
        if (key.shift) {
            *command = west ? COMMAND_NORTHWEST : COMMAND_NORTHEAST;
        } else if (key.ctrl || key.alt) {
            *command = west ? COMMAND_SOUTHWEST : COMMAND_SOUTHEAST;
        }
    }
    return true;
}

void key_spell(keypress_t key, char name[KEY_NAME_MAX]) {
    static const char *const words[CODE_COUNT] = {
        [CODE_NONE] = "None",
        [CODE_UP] = "Up",
        [CODE_DOWN] = "Down",
        [CODE_LEFT] = "Left",
        [CODE_RIGHT] = "Right",
        [CODE_ENTER] = "Enter",
        [CODE_SPACE] = "Space",
        [CODE_ESC] = "Esc",
        [CODE_QUESTION_MARK] = "QuestionMark",
        [CODE_BACKSPACE] = "Backspace",
    };
    int length = snprintf(name, KEY_NAME_MAX, "%s%s%s", key.ctrl ? "Ctrl+" : "",
                          key.alt ? "Alt+" : "", key.shift ? "Shift+" : "");
    char *rest = name + length;
    size_t room = (size_t)(KEY_NAME_MAX - length);
    int code = (int)key.code;
    if (words[code]) {
        (void)snprintf(rest, room, "%s", words[code]);
    } else if (code <= CODE_Z) {
        (void)snprintf(rest, room, "%c", 'A' + code - CODE_A);
    } else if (code <= CODE_D9) {
        (void)snprintf(rest, room, "D%d", code - CODE_D0);
    } else if (code <= CODE_NUMPAD9) {
        (void)snprintf(rest, room, "NumPad%d", code - CODE_NUMPAD0);
    } else {
        (void)snprintf(rest, room, "F%d", code - CODE_F1 + 1);
    }
}
