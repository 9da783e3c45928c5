// Ties in qsort. C leaves their order open, and glibc happens to keep it, so the items are
// reordered before they are sorted. As on any one machine, the same items always come out the same.
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/reorder.h"
#include "../vary/variation.h"

#include <stdlib.h>

EXPORT void qsort(void *base, size_t nmemb, size_t size, __compar_fn_t compar) {
    reorder(base, nmemb, size, variation(VARY_TIES, CALLER));
    NEXT(qsort)(base, nmemb, size, compar);
}

EXPORT void qsort_r(void *base, size_t nmemb, size_t size, __compar_d_fn_t compar, void *arg) {
    reorder(base, nmemb, size, variation(VARY_TIES, CALLER));
    NEXT(qsort_r)(base, nmemb, size, compar, arg);
}
