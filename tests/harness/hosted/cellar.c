// A terminal game that knows nothing of doubletake: a title, a question and a room to walk in.
// FAULT names what goes wrong when the player tugs at the lever, with Ctrl+T.
//
//     cellar [FILE]       plays, and records there
//     cellar -r FILE      replays
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum {
    WIDTH = 12,
    HEIGHT = 5,
    LEVER_X = 4,
    TUG = 'T' & 0x1f
};

enum {
    SOUND,
    CRASH,
    HANG,
    UNSET,
    UNRECORDED
};

#ifndef FAULT
#define FAULT SOUND
#endif

static int x, y, rat;

static void tug(void) {
    int *volatile chain = FAULT == CRASH ? NULL : malloc(64 * sizeof *chain);
    if (FAULT != UNSET)
        chain[32] = 1; // NOLINT(clang-analyzer-core.NullDereference)
    while (FAULT == HANG)
        continue;
    y = chain[32] ? HEIGHT - 1 : 0; // NOLINT(clang-analyzer-core.uninitialized.Branch)
    free(chain);
}

// No game moves with these keys, so they have to be learnt.
static void act(int key) {
    x += (key == 'm' && x < WIDTH - 1) - (key == 'z' && x > 0);
    y += (key == 'c' && y < HEIGHT - 1) - (key == 'e' && y > 0);
    if (key == TUG && x >= LEVER_X)
        tug();
}

static void draw(void) {
    printf("\033[H\033[J");
    for (int row = 0; row < HEIGHT; row++, puts(""))
        for (int at = 0; at < WIDTH; at++)
            fputs(at == x && row == y       ? "\033[31m@\033[m"
                  : row * WIDTH + at == rat ? "r"
                                            : ".",
                  stdout);
    printf("\033[%d;%dH", y + 1, x + 1);
    fflush(stdout);
}

static int replay(FILE *file) {
    int entry[3];
    while (fscanf(file, "%d %d %d", &entry[0], &entry[1], &entry[2]) == 3) {
        act(entry[0]);
        if (x != entry[1] || y != entry[2])
            return 1;
    }
    return !feof(file);
}

static void get_ready(void) {
    char line[80];
    puts("THE CELLAR. Press Enter.");
    do
        puts("Who goes there?");
    while (fgets(line, sizeof line, stdin) && strlen(line) < 2);
    clearerr(stdin);
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

int main(int argc, char **argv) {
    if (argc > 2)
        return replay(fopen(argv[2], "r"));
    FILE *record = fopen(argc > 1 ? argv[1] : "/dev/null", "w");
    setlinebuf(record);
    rat = (int)(time(NULL) % (WIDTH * HEIGHT));
    get_ready();
    for (int key; draw(), (key = getchar()) != 'q' && key != EOF;) {
        act(key);
        if (FAULT != UNRECORDED || key != 'c')
            fprintf(record, "%d %d %d\n", key, x, y);
    }
}
