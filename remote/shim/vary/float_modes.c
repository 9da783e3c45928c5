// The modes are set in the registers, since fesetround would load libm into every game.
#include "float_modes.h"

#include "variation.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TO_NEAREST,
    DOWNWARD,
    UPWARD,
    TOWARD_ZERO
} rounding_t;

#if defined __x86_64__
static void set_modes(rounding_t rounding, bool flushes) {
    enum {
        SSE_ROUNDING = 13,
        X87_ROUNDING = 10,
        FLUSH_TO_ZERO = 1 << 15,
        DENORMALS_ARE_ZERO = 1 << 6
    };
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | rounding << SSE_ROUNDING |
                           (flushes ? FLUSH_TO_ZERO | DENORMALS_ARE_ZERO : 0));
    uint16_t control = 0;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    control |= rounding << X87_ROUNDING;
    __asm__ volatile("fldcw %0" : : "m"(control));
}
#elif defined __aarch64__
static void set_modes(rounding_t rounding, bool flushes) {
    enum {
        ROUNDING = 22,
        FLUSH_TO_ZERO = 1 << 24
    };
    static const uint64_t bits[] = {[UPWARD] = 1, [DOWNWARD] = 2, [TOWARD_ZERO] = 3};
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    control |= bits[rounding] << ROUNDING | (flushes ? FLUSH_TO_ZERO : 0);
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}
#else
static void set_modes(rounding_t rounding, bool flushes) { // the harness skips the check here
    (void)rounding, (void)flushes;
}
#endif

void vary_float_modes(void) {
    int64_t rounding = setting_of(VARY_ROUNDING);
    set_modes(rounding > 0 && rounding <= TOWARD_ZERO ? (rounding_t)rounding : TO_NEAREST,
              setting_of(VARY_DENORMALS) > 0);
}
