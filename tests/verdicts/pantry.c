// A terminal game whose state is a local of a function that main calls. FAULT plants a mistake.
// Beside that state lies noise: an address in a number, and spare room that is never set.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>

#ifndef FAULT
#define FAULT 0
#endif

typedef struct {
    int x, hunger, keys;
} cook_t;

unsigned long handle;
int *shelves;

static void save(const cook_t *cook) {
    FILE *file = fopen("pantry.sav", "w");
    (void)fprintf(file, "%d %d", cook->x, FAULT == 1 ? 0 : cook->hunger);
    (void)fclose(file);
}

static void load(cook_t *cook) {
    FILE *file = fopen("pantry.sav", "r");
    if (file && fscanf(file, "%d %d", &cook->x, &cook->hunger) == 2) // NOLINT
        (void)fclose(file);
}

static void play(void) {
    cook_t cook = {0};
    for (int key = 0; key != EOF; key = getchar()) {
        if (key == 'S') {
            save(&cook);
        } else if (key == 'L') {
            load(&cook);
        } else if (key) {
            cook.x = (cook.x + key + (FAULT == 2 ? shelves[1] % 7 + 7 : 0)) % 60;
            cook.hunger++;
            shelves[0] = cook.x;
        }
        printf("\033[2J\033[%d;%dH@", cook.hunger % 20 + 1, cook.x + 1);
        (void)fflush(stdout);
    }
}

int main(void) {
    struct termios modes;
    tcgetattr(0, &modes);
    modes.c_lflag &= ~(ICANON | ECHO | ISIG);
    tcsetattr(0, TCSANOW, &modes);
    shelves = malloc(8 * sizeof *shelves);
    shelves[0] = 0;
    handle = (uintptr_t)shelves;
    play();
}
