// std::random_device. In libstdc++ it would ask the processor itself.
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/entropy.h"

#include <unistd.h>

// std::random_device::_M_getval
// NOLINTNEXTLINE(bugprone-reserved-identifier)
EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
    unsigned (*next)(void *) = owns_entropy(CALLER) ? NULL : NEXT(_ZNSt13random_device9_M_getvalEv);
    if (next)
        return next(device);
    // Also for a libstdc++ that was loaded privately, where we cannot find it. This goes through
    // our own hook, which asks the kernel unless the shim makes the bytes.
    unsigned value = 0;
    return getentropy(&value, sizeof value) == 0 ? value : 0;
}
