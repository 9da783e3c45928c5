#ifndef COMEDOWN_FRONTENDS_SIGNALS_H
#define COMEDOWN_FRONTENDS_SIGNALS_H

#include <signal.h>

// From now on SIGINT, SIGTERM and SIGHUP interrupt a wait and set the flag that is returned, so
// that the game can save and close in good order.
const volatile sig_atomic_t *signals_catch_quit(void);

#endif
