#include "getchar.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../state/progress.h"
#include "../state/settings.h"
#include "../vary/stack.h"

#include <stdint.h>
#include <stdio.h>

int fill_stack_after_key(int result) {
    static PER_THREAD int64_t filled_for = -1;
    if (hosted() && filled_for != step_deadline()) {
        filled_for = step_deadline();
        request_stack_fill();
    }
    return fill_stack(result);
}

EXPORT int(getchar)(void) {
    return fill_stack_after_key(NEXT(getchar)());
}

EXPORT int(getc)(FILE *stream) {
    return stream == stdin ? fill_stack_after_key(NEXT(getc)(stream)) : NEXT(getc)(stream);
}

EXPORT int fgetc(FILE *stream) {
    return stream == stdin ? fill_stack_after_key(NEXT(fgetc)(stream)) : NEXT(fgetc)(stream);
}

EXPORT char *fgets(char *restrict s, int n, FILE *restrict stream) {
    char *line = NEXT(fgets)(s, n, stream);
    if (stream == stdin)
        fill_stack_after_key(0);
    return line;
}
