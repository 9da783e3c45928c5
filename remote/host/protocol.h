// Answers the harness's requests other than inputs: screens, checkpoints, marks and snapshots.
// libdoubletake speaks the protocol itself. These are its callbacks, which ask the display, the
// state reader and the game's process.
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include "host.h"

// The server offers whatever the display can do. Gives up if the endpoint cannot be bound.
dt_server_t *open_server(host_t *host);

// Each takes the host. They list the state that the options name, or else hashes of the picture.
void list_game(void *context, dt_fields_t *fields);
void list_step_and_game(void *context, dt_fields_t *fields);

#endif
