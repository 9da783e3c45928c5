// AddressSanitizer insists on being the first library, in case another takes its calls. The shim
// passes them all on, so that check is turned off.
#include "../base/macros.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer's name
EXPORT const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
