#include "frontends/window/keys.h"

// SDL's scancodes run 1 to 9, then 0.
static key_code_t digit(key_code_t zero, SDL_Scancode one, SDL_Scancode pressed) {
    return (key_code_t)(zero + (pressed - one + 1) % 10);
}

static key_code_t code_of(SDL_Keysym key) {
    SDL_Scancode place = key.scancode;
    // Digits go by place, which holds with NumLock off and where the top row needs Shift.
    if (place >= SDL_SCANCODE_KP_1 && place <= SDL_SCANCODE_KP_0) {
        return digit(CODE_NUMPAD0, SDL_SCANCODE_KP_1, place);
    }
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0) {
        return digit(CODE_D0, SDL_SCANCODE_1, place);
    }
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) {
        return (key_code_t)(CODE_A + (key.sym - SDLK_a));
    }
    // A letter that the layout lacks, as Greek or Russian does, is where a US keyboard has it.
    if (place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z &&
        SDL_GetScancodeFromKey(SDLK_a + (int)(place - SDL_SCANCODE_A)) == SDL_SCANCODE_UNKNOWN) {
        return (key_code_t)(CODE_A + (place - SDL_SCANCODE_A));
    }
    if (key.sym >= SDLK_F1 && key.sym <= SDLK_F12) {
        return (key_code_t)(CODE_F1 + (key.sym - SDLK_F1));
    }
    static const struct {
        SDL_Keycode sym;
        key_code_t code;
    } named[] = {
        {SDLK_UP, CODE_UP},
        {SDLK_DOWN, CODE_DOWN},
        {SDLK_LEFT, CODE_LEFT},
        {SDLK_RIGHT, CODE_RIGHT},
        {SDLK_RETURN, CODE_ENTER},
        {SDLK_KP_ENTER, CODE_ENTER},
        {SDLK_SPACE, CODE_SPACE},
        {SDLK_ESCAPE, CODE_ESC},
        {SDLK_BACKSPACE, CODE_BACKSPACE},
        // The numpad's corners, as in the terminal, which cannot tell them apart.
        {SDLK_HOME, CODE_NUMPAD0 + 7},
        {SDLK_PAGEUP, CODE_NUMPAD0 + 9},
        {SDLK_END, CODE_NUMPAD0 + 1},
        {SDLK_PAGEDOWN, CODE_NUMPAD0 + 3},
    };
    for (size_t i = 0; i < SDL_arraysize(named); i++) {
        if (named[i].sym == key.sym) {
            return named[i].code;
        }
    }
    return CODE_NONE;
}

keypress_t window_key(const SDL_Event *event) {
    // Every layout keeps the question mark somewhere else, so it is taken as typed text.
    if (event->type == SDL_TEXTINPUT && event->text.text[0] == '?') {
        return (keypress_t){.code = CODE_QUESTION_MARK};
    }
    if (event->type != SDL_KEYDOWN || (event->key.keysym.mod & KMOD_GUI)) {
        return (keypress_t){.code = CODE_NONE};
    }
    SDL_Keysym key = event->key.keysym;
    return (keypress_t){
        .code = code_of(key),
        .alt = key.mod & KMOD_ALT,
        .ctrl = key.mod & KMOD_CTRL,
        .shift = key.mod & KMOD_SHIFT,
    };
}
