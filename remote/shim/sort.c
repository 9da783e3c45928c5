// Ties in qsort. C leaves their order open, and glibc happens to keep it, so the items are put in
// another before they are sorted. As on any one machine, the same items always come out the same.
#include "vary.h"

#include <stdlib.h>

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

EXPORT void qsort(void *base, size_t nmemb, size_t size, __compar_fn_t compar) {
    reorder(base, nmemb, size, variation(VARY_TIES, CALLER));
    NEXT(qsort)(base, nmemb, size, compar);
}

EXPORT void qsort_r(void *base, size_t nmemb, size_t size, __compar_d_fn_t compar, void *arg) {
    reorder(base, nmemb, size, variation(VARY_TIES, CALLER));
    NEXT(qsort_r)(base, nmemb, size, compar, arg);
}
