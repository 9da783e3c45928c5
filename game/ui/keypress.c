#include "ui/backend.h"

keypress_t keypress_from_char(int character) {
    if (character >= 'a' && character <= 'z') {
        return (keypress_t){.code = (key_code_t)(CODE_A + (character - 'a'))};
    }
    if (character >= 'A' && character <= 'Z') {
        return (keypress_t){.code = CODE_LETTER(character), .shift = true};
    }
    if (character >= '0' && character <= '9') {
        return (keypress_t){.code = (key_code_t)(CODE_D0 + (character - '0'))};
    }
    switch (character) {
    case '\r':
    case '\n':
        return (keypress_t){.code = CODE_ENTER};
    case ' ':
        return (keypress_t){.code = CODE_SPACE};
    case '\033':
        return (keypress_t){.code = CODE_ESC};
    case '?':
        return (keypress_t){.code = CODE_QUESTION_MARK};
    case '\b':
    case '\177':
        return (keypress_t){.code = CODE_BACKSPACE};
    default:
        return (keypress_t){.code = CODE_NONE};
    }
}
