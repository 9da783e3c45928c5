// Blocks of the heap, tagged unions, and a struct that an optimiser takes apart.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    enum {
        SHAPE_CIRCLE,
        SHAPE_LABEL
    } kind;
    union {
        int circle;
        const char *label;
    } as;
} shape_t;

shape_t shapes[] = {{SHAPE_CIRCLE, {.circle = 4}}, {SHAPE_LABEL, {.label = "door"}}};
int *cells, *gone, *one;
unsigned char *bytes;
struct {
    short *items;
    int item_count;
} bag;
static struct { int x, y; } player;

int main(int argc, char **argv) {
    (void)argv;
    cells = calloc(3, sizeof *cells);
    cells[2] = 9;
    bytes = realloc(calloc(9, 1), 2); // NOLINT
    one = calloc(1, sizeof *one);
    bag.items = calloc(8, sizeof *bag.items);
    bag.item_count = 2;
    player.x += argc;
    player.y += 2 * argc;
    (void)puts("ready");
    gone = malloc(24);
    free(gone);
    (void)fflush(stdout);
    return getchar() + player.x + player.y;
}
