// What the stack holds where nothing has set it. As each step begins, the part below the game's
// frames is filled with one byte, in place of what earlier calls left there.
#include "vary.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum {
    FILLED_BYTES = 32 << 10,
    USUAL_STACK_BYTES = 8 << 20
};

// The upper half of this thread's stack. Anywhere else, as in a coroutine, room may be lacking.
static PER_THREAD uintptr_t roomy_start, roomy_size;
static PER_THREAD bool is_due;

void stack_is_due(void) {
    is_due = setting_of(VARY_STACK) != UNVARIED && !is_sanitized();
}

void note_stack(size_t size) {
    roomy_size = size < 8 * FILLED_BYTES ? 0 : size / 2;
    roomy_start = (uintptr_t)__builtin_frame_address(0) + FILLED_BYTES - roomy_size;
    stack_is_due();
}

static __attribute__((noinline)) int fill_frame(int result, int byte) {
    char frame[FILLED_BYTES];
    memset(frame, byte, sizeof frame);
    __asm__ volatile("" : : "r"(frame) : "memory"); // or the compiler would drop it
    return result;
}

int fill_stack(int result) {
    if (!is_due || (uintptr_t)__builtin_frame_address(0) - roomy_start >= roomy_size)
        return result;
    is_due = false;
    return fill_frame(result, (int)setting_of(VARY_STACK));
}

__attribute__((constructor)) static void fill_first_stack(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    note_stack(limit.rlim_cur < USUAL_STACK_BYTES ? limit.rlim_cur : USUAL_STACK_BYTES);
    fill_stack(0);
}

// ---- A hosted game's step begins deep inside these, whose frames the game's next calls reuse ---

static int filled_again(int result) {
    static PER_THREAD int64_t filled_for = -1;
    if (hosted() && filled_for != step_deadline()) {
        filled_for = step_deadline();
        stack_is_due();
    }
    return fill_stack(result);
}

EXPORT int(getchar)(void) {
    return filled_again(NEXT(getchar)());
}

EXPORT int(getc)(FILE *stream) {
    return stream == stdin ? filled_again(NEXT(getc)(stream)) : NEXT(getc)(stream);
}

EXPORT int fgetc(FILE *stream) {
    return stream == stdin ? filled_again(NEXT(fgetc)(stream)) : NEXT(fgetc)(stream);
}

EXPORT char *fgets(char *restrict s, int n, FILE *restrict stream) {
    char *line = NEXT(fgets)(s, n, stream);
    if (stream == stdin)
        filled_again(0);
    return line;
}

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
    return filled_again(next(window));
}
