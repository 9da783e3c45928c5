// curses' counterpart of getchar: see libc/getchar.h.
#include "../base/macros.h"
#include "../base/next.h"
#include "../libc/getchar.h"

#include <dlfcn.h>
#include <stddef.h>

// An interpreter loads curses privately, where only the caller's own library can find it.
static void *find_beside(const void *site, const char *name) {
    Dl_info caller;
    void *library =
        dladdr(site, &caller) ? dlopen(caller.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library ? dlsym(library, name) : NULL;
}

EXPORT int wgetch(void *window) {
    static int (*next)(void *window);
    next = next ? next : NEXT(wgetch);
    next = next ? next : (int (*)(void *))find_beside(CALLER, "wgetch");
    return fill_stack_after_key(next(window));
}
