// A hosted game's sockets. They work among themselves, and reach nothing outside the sandbox.
//
// A network namespace takes a millisecond to make, and few games need one. So the supervisor enters
// one at the game's first socket, makes each socket there, and hands it to the game.
#ifndef NETWORK_H
#define NETWORK_H

#include "options.h"
#include "request.h"

// For socket, listen, connect, sendto, sendmsg and sendmmsg.
answer_t answer_network_call(const sandbox_options_t *options, const request_t *request);

#endif
