// A terminal game in which only a password leads to the next floor, so that no search gets there.
//
//     vault [clock]     with "clock", its time runs on while no key is pressed
//
// The arrows walk, q quits, Ctrl+S sneaks, and L loads a floor from the file "slot" in ~/.vault or
// in the working folder, which it then deletes. If TRAPPED, walking far enough on floor 3 crashes.
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#ifndef PASSWORD
#define PASSWORD "sesame"
#endif
#ifndef TRAPPED
#define TRAPPED 0
#endif

enum {
    WIDTH = 12,
    HEIGHT = 6,
    TRAP_X = 2
};

static int floor_number = 1, x, y, tenths, is_sneaking;

static void draw(void) {
    printf("\033[H\033[J");
    for (int row = 0; row < HEIGHT; row++, puts(""))
        for (int at = 0; at < WIDTH; at++)
            if (at == x && row == y)
                printf("\033[31m@\033[m");
            else
                putchar("#.~^"[floor_number % 4]);
    printf("Floor:%d Time:%d %s", floor_number, tenths, is_sneaking ? "sneaking" : "");
    printf("\033[%d;%dH", y + 1, x + 1);
    fflush(stdout);
}

static void load(const char *folder, const char *name) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (file) {
        floor_number = fgetc(file) - '0';
        fclose(file);
        remove(path);
    }
}

static void act(char key) {
    static char typed[sizeof PASSWORD];
    const int last = sizeof typed - 2;
    int is_arrow = typed[last] == '[' && typed[last - 1] == '\033';
    memmove(typed, typed + 1, last);
    typed[last] = key;
    if (is_arrow) {
        x += (key == 'C' && x < WIDTH - 1) - (key == 'D' && x > 0);
        y += (key == 'B' && y < HEIGHT - 1) - (key == 'A' && y > 0);
    } else if (strcmp(typed, PASSWORD) == 0) {
        floor_number++;
        x = y = 0;
    } else if (key == 'L') {
        load(getenv("HOME"), ".vault/slot");
        load(".", "slot");
    }
    is_sneaking |= key == ('S' & 0x1f);
    if (TRAPPED && floor_number == 3 && x >= TRAP_X)
        abort();
}

int main(int argc, char **argv) {
    (void)argv;
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    modes.c_iflag &= ~(tcflag_t)IXON;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    for (char key = 0; key != 'q';) {
        draw();
        if (argc > 1 && !poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 100))
            tenths++;
        else if (read(STDIN_FILENO, &key, 1) == 1)
            act(key);
        else
            break;
    }
}
