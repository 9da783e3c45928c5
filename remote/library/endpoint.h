// Chooses where the game listens, and binds there without harming whoever else does.
#ifndef DT_ENDPOINT_H
#define DT_ENDPOINT_H

#include "doubletake.h"

#include <sys/types.h>

typedef struct {
    char url[256];
    // The socket's file, by a path that outlasts a change of folder; NULL for TCP.
    char *file;
    dev_t device;
    ino_t inode;
} dt_endpoint_t;

// `endpoint` starts as all zeros. Release it whether or not this succeeds.
bool dt_endpoint_bind(dt_endpoint_t *endpoint, void *socket, const dt_server_desc_t *desc,
                      dt_error_t *error);

// Removes the socket's file, unless it has been replaced.
void dt_endpoint_release(dt_endpoint_t *endpoint);

#endif
