#include "openssl.h"

#include "../base/macros.h"
#include "../base/next.h"
#include "../state/settings.h"
#include "../vary/entropy.h"

#include <sys/random.h>

static int give_bytes(unsigned char *bytes, int count) {
    fill_with_entropy(bytes, count > 0 ? (size_t)count : 0, NULL);
    return 1;
}

static int is_seeded(void) {
    return 1;
}

// OpenSSL's RAND_METHOD.
typedef struct {
    void *seed;
    int (*bytes)(unsigned char *bytes, int count);
    void *cleanup, *add;
    int (*pseudorand)(unsigned char *bytes, int count);
    int (*status)(void);
} rand_method_t;

// It is there if the game is linked with OpenSSL.
__attribute__((weak, visibility("default"))) int RAND_set_rand_method(const rand_method_t *method);

void replace_openssl_generator(void) {
    static const rand_method_t ours = {
        .bytes = give_bytes, .pseudorand = give_bytes, .status = is_seeded};
    if (RAND_set_rand_method)
        RAND_set_rand_method(&ours);
}

// An interpreter loads OpenSSL later. Its calls then come here.
EXPORT int RAND_bytes(unsigned char *bytes, int count) {
    int (*next)(unsigned char *, int) = hosted() ? NULL : NEXT(RAND_bytes);
    if (next)
        return next(bytes, count);
    // Also for a library that was loaded privately, where we cannot find it. This goes through our
    // own hook, which asks the kernel unless the shim makes the bytes.
    return count >= 0 && getrandom(bytes, (size_t)count, 0) == count;
}
