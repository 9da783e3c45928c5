// Usage: painter renderer|surface|opengl|waits|dozes|spins
// An SDL game that notes in `seen` all that it is told, and paints its top row red while Left is
// held. The last three never paint, and wait for events each in its own way.
#include <SDL.h>
#include <SDL_opengl.h>

enum {
    WIDTH = 8,
    HEIGHT = 4
};

struct {
    int keys_down, keys_up, left_held, shifted;
    char typed[16];
    int event_x, polled_x, polled_y, motion, buttons, wheel;
    int pad_presses, pad_x, trigger;
    int focused, ms, alarms, buffers;
} seen;

static Uint32 on_alarm(Uint32 interval, void *unused) {
    (void)unused;
    seen.alarms++;
    return interval;
}

static void on_audio(void *unused, Uint8 *buffer, int size) {
    (void)unused;
    memset(buffer, 0, (size_t)size);
    seen.buffers++;
}

static void note_event(const SDL_Event *event) {
    seen.keys_down += event->type == SDL_KEYDOWN;
    seen.keys_up += event->type == SDL_KEYUP;
    seen.pad_presses += event->type == SDL_CONTROLLERBUTTONDOWN &&
                        event->cbutton.button == SDL_CONTROLLER_BUTTON_START;
    if (event->type == SDL_TEXTINPUT)
        SDL_strlcat(seen.typed, event->text.text, sizeof seen.typed);
    if (event->type == SDL_MOUSEBUTTONDOWN)
        seen.event_x = event->button.x;
    if (event->type == SDL_MOUSEWHEEL)
        seen.wheel += event->wheel.y;
    if (event->type == SDL_QUIT)
        exit(7);
}

static void note_state(SDL_Window *window, SDL_GameController *pad) {
    int motion = 0;
    SDL_GetRelativeMouseState(&motion, NULL);
    seen.motion += abs(motion);
    seen.left_held = SDL_GetKeyboardState(NULL)[SDL_SCANCODE_LEFT];
    seen.shifted = (SDL_GetModState() & KMOD_SHIFT) != 0;
    seen.buttons = (int)SDL_GetMouseState(&seen.polled_x, &seen.polled_y);
    seen.pad_x = SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTX);
    seen.trigger = SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT);
    seen.focused = SDL_GetKeyboardFocus() == window;
    seen.ms = (int)SDL_GetTicks();
}

#define GL(function) ((__typeof__(&(function)))SDL_GL_GetProcAddress(#function))

static void paint(const char *way, SDL_Window *window) {
    SDL_Rect top = {0, 0, WIDTH, 1};
    Uint8 red = seen.left_held ? 255 : 0;
    if (strcmp(way, "renderer") == 0) {
        SDL_Renderer *renderer = SDL_GetRenderer(window);
        SDL_SetRenderDrawColor(renderer, red, 0, 0, 255);
        SDL_RenderFillRect(renderer, &top);
        SDL_RenderPresent(renderer);
    } else if (strcmp(way, "surface") == 0) {
        SDL_Surface *surface = SDL_GetWindowSurface(window);
        SDL_FillRect(surface, &top, SDL_MapRGB(surface->format, red, 0, 0));
        SDL_UpdateWindowSurface(window);
    } else if (strcmp(way, "opengl") == 0) {
        GL(glEnable)(GL_SCISSOR_TEST);
        GL(glScissor)(0, HEIGHT - 1, WIDTH, 1);
        GL(glClearColor)((float)seen.left_held, 0, 0, 1);
        GL(glClear)(GL_COLOR_BUFFER_BIT);
        SDL_GL_SwapWindow(window);
    } else if (strcmp(way, "waits") == 0) {
        SDL_WaitEvent(NULL);
    } else if (strcmp(way, "dozes") == 0) {
        SDL_Delay(1);
    }
}

int main(int argc, char **argv) {
    const char *way = argv[argc - 1];
    Uint32 flags = strcmp(way, "opengl") == 0 ? SDL_WINDOW_OPENGL : 0;
    SDL_Init(SDL_INIT_EVERYTHING);
    SDL_Window *window = SDL_CreateWindow(way, 0, 0, WIDTH, HEIGHT, flags);
    if (flags)
        SDL_GL_CreateContext(window);
    if (strcmp(way, "renderer") == 0)
        SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
    SDL_GameController *pad = SDL_GameControllerOpen(0);
    SDL_AddTimer(100, on_alarm, NULL);
    SDL_OpenAudio(&(SDL_AudioSpec){.freq = 10240, .samples = 512, .callback = on_audio}, NULL);
    SDL_PauseAudio(0);
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            note_event(&event);
        note_state(window, pad);
        paint(way, window);
    }
}
