// A terminal game for the tests of blame. -DMISTAKE=... chooses its one mistake.
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>

enum {
    HELP_MOVES_CRAB, // the help screen moves the last crab, which only `arrays` makes visible
    RULES_READ_HELP, // the rules read how often the help was opened
    WIND_UNSAVED     // a load forgets the wind, which is no part of [state]
};

#ifndef MISTAKE
#define MISTAKE HELP_MOVES_CRAB
#endif

typedef struct {
    int x;
} crab_t;

static struct {
    int turn, drift;
    crab_t *crabs;
    int living; // counts the crabs, under a name that nothing could guess
    struct {
        int a, b, c, d, e, f, g, h, i, j, k, l, colour;
    } foam; // only for show, so a load rightly clears it
} beach;

static const int mistake = MISTAKE;
static int wind;
static int helps_opened;

static void nudge(crab_t *crab, int distance) {
    crab->x += distance;
}

static void open_help(void) {
    helps_opened++;
    if (mistake == HELP_MOVES_CRAB)
        nudge(&beach.crabs[2], 1);
}

static void play_turn(void) {
    int turn = ++beach.turn;
    beach.drift += wind++ + (mistake == RULES_READ_HELP ? helps_opened : 0);
    beach.foam = (__typeof__(beach.foam)){turn, turn, turn, turn, turn, turn, turn,
                                          turn, turn, turn, turn, turn, 1};
    for (int i = 0; i < beach.living; i++)
        nudge(&beach.crabs[i], i + 1);
}

static void save_or_load(int key) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/beach.save", getenv("HOME"));
    FILE *file = fopen(path, key == 'S' ? "w" : "r");
    if (!file)
        return;
    int *saved[] = {&beach.turn, &beach.drift, &beach.crabs[0].x, &beach.crabs[1].x,
                    &beach.crabs[2].x};
    for (size_t i = 0; i < sizeof saved / sizeof *saved; i++)
        (void)(key == 'S' ? fwrite(saved[i], sizeof(int), 1, file)
                          : fread(saved[i], sizeof(int), 1, file));
    (void)fclose(file);
    if (key == 'L' && mistake == WIND_UNSAVED) {
        beach.foam = (__typeof__(beach.foam)){.colour = 1};
        wind = 0;
    }
}

int main(void) {
    struct termios modes;
    tcgetattr(0, &modes);
    cfmakeraw(&modes);
    tcsetattr(0, TCSANOW, &modes);
    beach.living = 3;
    beach.crabs = calloc((size_t)beach.living, sizeof *beach.crabs);
    for (int key = 0; key != EOF; key = getchar()) {
        if (key == '?')
            open_help();
        else if (key == 'S' || key == 'L')
            save_or_load(key);
        else if (key >= 'a' && key <= 'z')
            play_turn();
        (void)printf("\033[H\033[2Jturn %d", beach.turn);
        (void)fflush(stdout);
    }
    return 0;
}
