// A ferry that the letters steer, in a terminal or IN_WINDOW. A test fills in these macros:
//
//     ON_START    statements that run first
//     ON_ARRIVAL  statements that run after TRIP moves
//     ON_QUIT     statements that run when Q is pressed
//     CURRENT     a number that is added to each move
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#ifndef ON_START
#define ON_START
#endif
#ifndef ON_ARRIVAL
#define ON_ARRIVAL
#endif
#ifndef ON_QUIT
#define ON_QUIT
#endif
#ifndef TRIP
#define TRIP 6
#endif
#ifndef CURRENT
#define CURRENT 0
#endif

#ifdef IN_WINDOW
#include <SDL.h>
#endif

enum {
    WIDTH = 60
};

struct {
    unsigned x, moves;
} ferry;

static void steer(int letter) {
    if (letter == 'q') {
        ON_QUIT;
    }
    if (letter < 'a' || letter > 'm')
        return;
    ferry.x = (ferry.x + (unsigned)letter + (unsigned)(CURRENT)) % WIDTH;
    if (++ferry.moves == TRIP) {
        ON_ARRIVAL;
    }
}

#ifdef IN_WINDOW

int main(void) {
    if (SDL_Init(SDL_INIT_EVERYTHING) < 0)
        return 3;
    ON_START;
    SDL_Window *window = SDL_CreateWindow("ferry", 0, 0, WIDTH, 8, 0);
    for (;;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (event.type == SDL_QUIT)
                return 0;
            if (event.type == SDL_TEXTINPUT)
                steer(event.text.text[0]);
        }
        SDL_Surface *surface = SDL_GetWindowSurface(window);
        SDL_FillRect(surface, NULL, 0);
        SDL_FillRect(surface, &(SDL_Rect){(int)ferry.x, 2, 4, 4}, 0xFFFFFF);
        SDL_UpdateWindowSurface(window);
    }
}

#else

int main(void) {
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    ON_START;
    for (int key = 0; key != EOF; key = getchar()) {
        steer(key);
        printf("\033[H\033[2J%*s@\n", (int)ferry.x, "");
        fflush(stdout);
    }
    return 0;
}

#endif
