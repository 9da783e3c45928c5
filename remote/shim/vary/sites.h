// Varying only some of a game's calls, so that bisection can find the one that a failure needs.
//
//     DOUBLETAKE_SITES=N    only the calls whose site has a number below N are varied
//     DOUBLETAKE_TRAP=N     those with that number stop in the debugger
//
// A site's number is a hash of a few stack frames, since many games ask for memory or the time
// through one wrapper.
#ifndef SHIM_VARY_SITES_H
#define SHIM_VARY_SITES_H

#include <stdbool.h>

void read_site_settings(void);

// Whether the bisection leaves the current call unvaried.
bool is_site_excluded(const void *site);

#endif
