// duel in a window, by SDL2. It knows nothing of doubletake.
//
//     duel [--record FILE | --replay FILE]
#include "show.h"

#include <SDL.h>
#include <time.h>

enum {
    ZOOM = 2,
    SAMPLE_RATE = 8000
};

// In the order of the inputs' bits.
static const SDL_Keycode keys[PLAYERS][5] = {
    {SDLK_a, SDLK_d, SDLK_w, SDLK_SPACE, SDLK_s},
    {SDLK_LEFT, SDLK_RIGHT, SDLK_UP, SDLK_RETURN, SDLK_DOWN},
};

static void note_key(const SDL_KeyboardEvent *event, buttons_t buttons[PLAYERS]) {
    for (int p = 0; p < PLAYERS; p++) {
        for (size_t bit = 0; bit < SDL_arraysize(keys[p]); bit++) {
            input_t input = event->keysym.sym == keys[p][bit] && !event->repeat ? 1 << bit : 0;
            buttons[p].held = event->state ? buttons[p].held | input : buttons[p].held & ~input;
            buttons[p].pressed |= event->state ? input : 0;
        }
    }
}

// False once the window is closed.
static bool read_events(buttons_t buttons[PLAYERS]) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT)
            return false;
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
            note_key(&event.key, buttons);
    }
    return true;
}

static void beep(SDL_AudioDeviceID speaker, int pitch) {
    Sint8 wave[SAMPLE_RATE / 10];
    for (int i = 0; i < (int)sizeof wave; i++)
        wave[i] = 2 * i * pitch / SAMPLE_RATE % 2 ? 8 : -8;
    SDL_QueueAudio(speaker, wave, sizeof wave);
}

static void run(SDL_Renderer *renderer, SDL_AudioDeviceID speaker, FILE *replay) {
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888,
                                             SDL_TEXTUREACCESS_STREAMING, WIDTH, HEIGHT);
    buttons_t buttons[PLAYERS] = {0};
    int ahead_ms = 0;
    for (Uint32 last = SDL_GetTicks(); read_events(buttons);) {
        int ms = (int)(SDL_GetTicks() - last);
        last += (Uint32)ms;
        for (ahead_ms += ms; ahead_ms >= TICK_MS; ahead_ms -= TICK_MS) {
            if (!replay)
                match_tick(buttons);
            else if (!replay_tick(replay))
                return;
            buttons[0].pressed = buttons[1].pressed = 0;
        }
        int pitch = show_frame(ms, ahead_ms);
        if (pitch)
            beep(speaker, pitch);
        SDL_UpdateTexture(texture, NULL, pixels, sizeof *pixels);
        SDL_RenderCopy(renderer, texture, NULL, NULL);
        SDL_RenderPresent(renderer);
    }
}

int main(int argc, char **argv) {
    bool records = argc == 3 && strcmp(argv[1], "--record") == 0;
    bool replays = argc == 3 && strcmp(argv[1], "--replay") == 0;
    if (argc > 1 && !records && !replays) {
        fputs("Usage: duel [--record FILE | --replay FILE]\n", stderr);
        return 2;
    }
    FILE *file = argc > 1 ? open_or_exit(argv[2], records ? "w" : "r") : NULL;
    if (!replays) {
        match_begin((uint64_t)time(NULL), file);
    } else if (!replay_begin(file)) {
        fprintf(stderr, "%s is no recording of duel\n", argv[2]);
        return 2;
    }

    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) < 0 ||
        SDL_CreateWindowAndRenderer(WIDTH * ZOOM, HEIGHT * ZOOM, SDL_WINDOW_RESIZABLE, &window,
                                    &renderer) < 0) {
        fprintf(stderr, "duel: no window: %s\n", SDL_GetError());
        return 2;
    }
    SDL_InitSubSystem(SDL_INIT_AUDIO); // it plays on in silence if there is none
    SDL_AudioSpec sound = {.freq = SAMPLE_RATE, .format = AUDIO_S8, .channels = 1};
    SDL_AudioDeviceID speaker = SDL_OpenAudioDevice(NULL, false, &sound, NULL, 0);
    SDL_PauseAudioDevice(speaker, false);
    run(renderer, speaker, replays ? file : NULL);
    SDL_Quit();
}
