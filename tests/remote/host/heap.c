// Prints what a game that is careless with memory would see.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCKS = 12,
    SIZE = 200
};

int main(void) {
    volatile unsigned char *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(SIZE);
    for (int i = 1; i < BLOCKS; i++)
        putchar((uintptr_t)blocks[i] > (uintptr_t)blocks[i - 1] ? '<' : '>');
    printf(" %d\n", blocks[0][SIZE / 2]); // NOLINT(clang-analyzer-core.CallAndMessage)
    for (int i = 0; i < BLOCKS; i++)
        free((void *)blocks[i]);
}
