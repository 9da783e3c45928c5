// The host: gives an unmodified game the remote backend that it lacks.
//
//     harness ── ZeroMQ ── host ─┬─ pty ────────────────── game, with the shim preloaded
//                                ├─ shim/channel.h ────────┘
//                                └─ keeper.h ── the keeper, which is the game's parent
//
// This header holds what all of its parts share.
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    EXIT_CANNOT_DRIVE = 125,
    MAX_FOLDERS = 16, // of each kind
    MAX_MASKS = 32,
    MAX_TEXTS = 256,    // of each option that names state
    LARGEST_SIDE = 300, // of the terminal
    SLOT_COUNT = 256
};

typedef struct {
    const char *paths[MAX_FOLDERS];
    int count;
} folder_list_t;

typedef struct {
    const char *texts[MAX_TEXTS + 1]; // ends with NULL
    int count;
} text_list_t;

typedef struct {
    int x, y, width, height;
} rectangle_t;

typedef struct {
    uint64_t seed;
    int width, height;
    rectangle_t masks[MAX_MASKS]; // left out of checkpoints
    int mask_count;
    const char *folder;    // where the game starts
    const char *home;      // what its home holds at first, or NULL
    folder_list_t private; // the game may write there, but only it sees the changes
    folder_list_t shared;  // the game really writes there
    const char *changes;   // where the changes to private folders outlast the game, or NULL
    uint64_t room_mb;      // for all private folders, and their snapshots
    const char *trace;     // where to list the files that an unconfined game uses, or NULL
    bool keeps_home;       // its home is that very folder, and no copy
    bool ported;           // it serves the protocol itself: see ported/main.c
    bool unconfined;       // no namespaces
    bool allows_network;   // the machine's own, and not a private one
    bool allows_programs;  // although it is unconfined
    bool unattended;       // no keys, and no server
    char **command;

    text_list_t fields, ignore, arrays; // see state/state.h
    const char *clock;

    bool sdl;         // the game has a window: see window.h
    const char *film; // where to write the checkpoint of each tick, or NULL
    uint64_t ticks;   // the most that it runs for, unattended
    int frame_ms;     // how long its frames take then; 0 for the usual time
} options_t;

options_t parse_options(int argc, char **argv);

// Says why the game cannot be driven, and what to do about it.
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

// For a call that has no reason to fail. Returns its result.
int must(int result, const char *action);

void *allocate(size_t size); // zeroed

#endif
