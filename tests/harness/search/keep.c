// A roguelike for the tests of the search. Each floor's stairs need that floor's key, and the torch
// burns down meanwhile. Random keys almost never leave the first floor.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>

enum {
    WIDTH = 31,
    HEIGHT = 11,
    TORCH = 400
};

static char map[HEIGHT][WIDTH + 1];
static int x, y, depth, torch;
static bool has_key;

static void put(char thing, int column) {
    map[1 + rand() % (HEIGHT - 2)][column] = thing;
}

// Three rooms in a row. The key lies in the last, and the stairs in the first.
static void descend(void) {
    for (int row = 0; row < HEIGHT; row++)
        for (int at = 0; at < WIDTH; at++)
            map[row][at] = row % (HEIGHT - 1) && at % 10 ? '.' : '#';
    put('.', 10);
    put('.', 20);
    put('k', 28);
    put('>', 2);
    x = 15, y = HEIGHT / 2;
    depth++, torch = TORCH, has_key = false;
}

static void act(int key) {
    int to_x = x + (key == 'l') - (key == 'h');
    int to_y = y + (key == 'j') - (key == 'k');
    if (map[to_y][to_x] != '#' && (to_x != x || to_y != y))
        x = to_x, y = to_y, torch--;
    if (map[y][x] == 'k')
        map[y][x] = '.', has_key = true;
    if (key == '>' && map[y][x] == '>' && has_key)
        descend();
}

static void draw(void) {
    printf("\033[H\033[J");
    for (int row = 0; row < HEIGHT; row++)
        printf("%s\r\n", map[row]);
    printf("Floor:%d Torch:%d %s", depth, torch, has_key ? "key" : "");
    printf("\033[%d;%dH@\b", y + 1, x + 1);
    fflush(stdout);
}

int main(void) {
    struct termios modes;
    tcgetattr(0, &modes);
    cfmakeraw(&modes);
    tcsetattr(0, TCSANOW, &modes);
    srand((unsigned)time(NULL));
    descend();
    for (int key; draw(), torch && (key = getchar()) != EOF;)
        act(key);
}
