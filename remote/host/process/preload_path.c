#include "preload_path.h"

#include "../support.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *preload_path_to(const char *path) {
    if (!strpbrk(path, " :,$"))
        return g_strdup(path);
    // The harness keeps its cache in the same folder, if its usual one has such a path.
    g_autofree char *folder = g_strdup_printf("/var/tmp/doubletake-cache-%u", getuid());
    mkdir(folder, S_IRWXU);
    struct stat status;
    if (lstat(folder, &status) < 0 || status.st_uid != getuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH))
        give_up("LD_PRELOAD cannot name %s, and %s is not yours alone to hold a link to it; move "
                "it to a path with no space, colon or comma",
                path, folder);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, path, -1);
    g_autofree char *link = g_strdup_printf("%s/%.12s-%s", folder, hash, strrchr(path, '/') + 1);
    if (symlink(path, link) < 0 && errno != EEXIST)
        give_up("cannot make the link %s: %s", link, strerror(errno));
    return g_steal_pointer(&link);
}
