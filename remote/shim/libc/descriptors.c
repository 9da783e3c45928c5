#include "descriptors.h"

#include "../base/next.h"
#include "../state/settings.h"
#include "../state/terminal.h"
#include "../vary/entropy.h"

#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

source_t source_of(int descriptor) {
    struct stat file;
    if (!owns_entropy(NULL) || fstat(descriptor, &file) < 0 || !S_ISCHR(file.st_mode))
        return SOURCE_OTHER;
    if (file.st_rdev == makedev(1, 8) || file.st_rdev == makedev(1, 9)) // random and urandom
        return SOURCE_ENTROPY;
    if (!settings()->terminal || !is_terminal_device(file.st_rdev))
        return SOURCE_OTHER;
    note_terminal(descriptor);
    return SOURCE_TERMINAL;
}

int ask_readable(void *descriptor, int timeout_ms) {
    return NEXT(poll)(&(struct pollfd){.fd = *(int *)descriptor, .events = POLLIN}, 1, timeout_ms);
}
