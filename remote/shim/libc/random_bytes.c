// Every call that asks for the system's random bytes. vary/entropy.h makes them.
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/entropy.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

EXPORT ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    if (!owns_entropy(CALLER))
        return NEXT(getrandom)(buffer, length, flags);
    fill_with_entropy(buffer, length, CALLER);
    return (ssize_t)length;
}

EXPORT int getentropy(void *buffer, size_t length) {
    if (!owns_entropy(CALLER))
        return NEXT(getentropy)(buffer, length);
    fill_with_entropy(buffer, length, CALLER);
    return 0;
}

static uint64_t entropy_word(const void *site) {
    uint64_t word = 0;
    fill_with_entropy(&word, sizeof word, site);
    return word;
}

EXPORT uint32_t arc4random(void) {
    return owns_entropy(CALLER) ? (uint32_t)entropy_word(CALLER) : NEXT(arc4random)();
}

EXPORT uint32_t arc4random_uniform(uint32_t upper_bound) {
    if (!owns_entropy(CALLER))
        return NEXT(arc4random_uniform)(upper_bound);
    return upper_bound ? (uint32_t)(entropy_word(CALLER) % upper_bound) : 0;
}

EXPORT void arc4random_buf(void *buf, size_t size) {
    if (owns_entropy(CALLER))
        fill_with_entropy(buf, size, CALLER);
    else
        NEXT(arc4random_buf)(buf, size);
}
