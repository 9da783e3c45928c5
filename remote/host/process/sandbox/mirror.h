// Makes one folder like another, touching as little as it can.
#ifndef MIRROR_H
#define MIRROR_H

#include <stdbool.h>
#include <sys/stat.h>
#include <time.h>

// Each is an open folder. Where the target is an overlay, the source holds only its changes.
typedef struct {
    int source, target;
    int changes;  // what the target holds of its own: its upper layer, or else the target itself
    int original; // what lies under the changes: its lower layer, or else -1
} mirror_t;

// Files last written before `epoch` count as equal if their times and sizes are. For later ones,
// the kernel's clock is too coarse. Sets errno on failure.
bool mirror(mirror_t folders, struct timespec epoch);

// A file that we may not read, such as another player's save, becomes an empty one.
bool copy_file(int source, int target, const char *name, const struct stat *status);

bool remove_tree(int folder, const char *name); // true if it is not there afterwards

#endif
