// A terminal game in which the player walks about a quarry. Its first argument names its fault.
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum {
    SIDE = 6
};

struct {
    int x, y, steps, gold, bruises;
} game;

static const char *fault;
static bool is_slippery; // in some games only
static volatile sig_atomic_t interrupted;

static bool has_fault(const char *name) {
    return strstr(fault, name) != NULL;
}

static void cave_in(void) {
    abort();
}

static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
    if (has_fault("in-handler"))
        cave_in();
}

static int unset_number(void) {
    int *volatile numbers = malloc(64 * sizeof *numbers);
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the planted fault
    int number = numbers[32] != 0;
    free(numbers);
    return number;
}

static void act(int key) {
    game.x = (game.x + SIDE + (key == 'l') - (key == 'h')) % SIDE;
    game.y = (game.y + SIDE + (key == 'j') - (key == 'k')) % SIDE;
    game.steps++;
    while (has_fault("hang"))
        continue;
    if (has_fault("gold") && !is_slippery)
        game.gold += unset_number();
    if (is_slippery)
        game.bruises += unset_number();
    if (has_fault("after-interrupt") && interrupted)
        cave_in();
    if (has_fault("crash") && game.steps == 5) {
        printf("Could not log in with %s\n", getenv("QUARRY_TOKEN"));
        fflush(stdout);
        cave_in();
    }
}

static void draw(void) {
    printf("\033[H\033[J");
    for (int row = 0; row < SIDE; row++, puts(""))
        for (int column = 0; column < SIDE; column++)
            putchar(column == game.x && row == game.y ? '@' : '.');
    fflush(stdout);
}

int main(int argc, char **argv) {
    fault = argc > 1 ? argv[1] : "";
    is_slippery = has_fault("bruises") && time(NULL) % 2;
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    signal(SIGINT, on_interrupt);
    for (int key; draw(), (key = getchar()) != EOF;)
        act(key);
}
