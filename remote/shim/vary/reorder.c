#include "reorder.h"

#include "../base/random.h"
#include "variation.h"

#include <stdbool.h>

static void swap(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

void reorder(void *items, size_t count, size_t size, int64_t seed) {
    if (seed == UNVARIED)
        return;
    bool reverses = seed % 2;
    for (size_t i = 0; i < (reverses ? count / 2 : count); i++) {
        size_t other = reverses ? count - 1 - i : random_word((uint64_t)seed, i) % (i + 1);
        swap((char *)items + i * size, (char *)items + other * size, size);
    }
}
