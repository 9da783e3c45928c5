// What the sandbox lets a game do. The host and the program for ported games take these options
// alike, and docs/hosting.md describes each.
#ifndef SANDBOX_OPTIONS_H
#define SANDBOX_OPTIONS_H

#include "../../support.h"

typedef struct {
    const char **paths;
    int count;
} folder_list_t;

// The paths of folders are absolute, and hold no links.
typedef struct {
    const char *folder;    // the game's own. A hosted game starts there
    const char *home;      // what its home holds at first, or NULL
    bool keeps_home;       // its home is that very folder, and no copy
    folder_list_t private; // the game may write there, but only it sees the changes
    folder_list_t shared;  // the game really writes there
    const char *changes;   // where the changes to private folders outlast the game, or NULL
    uint64_t room_mb;      // for all private folders, and their snapshots
    const char *trace;     // where to list the files that an unconfined game uses, or NULL
    bool ported;           // it serves the protocol itself: see ported/main.c
    bool unconfined;       // no namespaces
    bool allows_network;   // the machine's own, and not a private one
    bool allows_programs;  // although it is unconfined
} sandbox_options_t;

// Call these in this order. The last two give up on a mistake.
sandbox_options_t default_sandbox_options(void);
// `name` is as on the command line, without its dashes. `value` is NULL for a flag.
void set_sandbox_option(sandbox_options_t *options, const char *name, const char *value);
void finish_sandbox_options(sandbox_options_t *options);

#endif
