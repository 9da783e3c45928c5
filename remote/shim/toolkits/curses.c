// curses' counterpart of getchar: see libc/getchar.h.
#include "../base/macros.h"
#include "../base/next.h"
#include "../libc/getchar.h"

EXPORT int wgetch(void *window) {
    static int (*next)(void *window);
    next = next ? next : NEXT(wgetch);
    next = next ? next : (int (*)(void *))find_beside(CALLER, "wgetch");
    return fill_stack_after_key(next(window));
}
