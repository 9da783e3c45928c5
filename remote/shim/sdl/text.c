#include "text.h"

#include "library.h"

#include <dlfcn.h>
#include <stdbool.h>

// SDL3's event, whose type has the same number. SDL3's headers may not be installed.
typedef union {
    struct {
        Uint32 type, reserved;
        Uint64 timestamp;
        Uint32 window_id;
        const char *text;
    } text;
    Uint8 padding[128];
} sdl3_event_t;

typedef bool sdl3_push_t(sdl3_event_t *event);

static bool has_asked_for_text;

// NULL on the real SDL2.
static sdl3_push_t *sdl3_push(void) {
    static sdl3_push_t *push;
    static bool known;
    if (!known) {
        void *sdl3 = dlopen("libSDL3.so.0", RTLD_LAZY | RTLD_NOLOAD);
        push = sdl3 ? (sdl3_push_t *)dlsym(sdl3, "SDL_PushEvent") : NULL;
        known = true;
    }
    return push;
}

// sdl2-compat then translates it, as it does a real keyboard's.
static void push_to_sdl3(char character, Uint32 window_id) {
    static char texts[128][2]; // an event only points to its text, so that must last
    char *text = texts[character & 127];
    text[0] = character;
    sdl3_push()(&(sdl3_event_t){.text = {SDL_TEXTINPUT, .window_id = window_id, .text = text}});
}

// Past the game's filter, where pygame learns a key's character, but not past its watchers.
static void add_to_queue(SDL_Event *event) {
    SDL_EventFilter filter = NULL;
    void *context = NULL;
    event->text.timestamp = SDL(GetTicks)();
    if (!SDL(GetEventFilter)(&filter, &context) || filter(context, event))
        SDL(PeepEvents)(event, 1, SDL_ADDEVENT, 0, 0);
}

void type_character(char character, Uint32 window_id) {
    if (SDL(EventState)(SDL_TEXTINPUT, SDL_QUERY) != SDL_ENABLE)
        return;
    SDL_Event event = {.text = {SDL_TEXTINPUT, .windowID = window_id, .text = {character}}};
    if (sdl3_push())
        push_to_sdl3(character, window_id);
    else if (has_asked_for_text)
        SDL(PushEvent)(&event);
    else
        add_to_queue(&event);
}

static void start_text_input(void) {
    has_asked_for_text = true;
    SDL(StartTextInput)();
}

hook_t text_hooks[] = {HOOK(StartTextInput, start_text_input), {0}};
