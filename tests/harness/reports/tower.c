// A terminal game with floors to climb. Its recording holds keys alone, so a playback cannot fail.
//
//     tower FILE          plays, and records there
//     tower FILE back     plays that back
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#ifndef STRIDE
#define STRIDE 1
#endif

enum {
    WIDTH = 3,
    TOP_FLOOR = 2
};

static struct { int turn, x, floor; } world = {.floor = 1};

static void dragon(void) {
    puts("A dragon!"); // No key gets here.
    puts("It is asleep.");
    puts("You tiptoe away.");
}

static void climb(void) {
    world.floor++; // Only on the stairs.
    world.x = 0;
}

static void act(int key) {
    world.turn++;
    world.x += STRIDE * (key == 'l' && world.x < WIDTH) - (key == 'h' && world.x > 0);
    if (world.x >= WIDTH && world.floor < TOP_FLOOR)
        climb();
    if (world.floor > TOP_FLOOR)
        dragon();
}

static void draw(void) {
    printf("\033[H\033[J</pre><img src=x onerror=alert(1)>\n%*s\nFloor:%d", world.x + 1, "@",
           world.floor);
    fflush(stdout);
}

int main(int argc, char **argv) {
    FILE *file = fopen(argv[1], argc > 2 ? "r" : "w");
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    for (int key; draw(), (key = getc(argc > 2 ? file : stdin)) != 'Q' && key != EOF;) {
        if (key && strchr("hjkl", key)) {
            act(key);
            if (argc == 2)
                putc(key, file);
        }
    }
}
