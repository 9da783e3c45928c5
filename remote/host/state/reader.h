// A state reader lists the variables of a running game, with no line of the game changed. Two runs
// are then compared by their variables, which names the field that differs, and not only by their
// pictures. There is one reader so far:
//
//     dwarf/   for compiled code. It reads the game's memory, guided by its debug info
//
// The rest of the host knows a reader only by the table below. To add one, write a file that fills
// in a table and registers it, and link that file into the host. `--reader NAME` then chooses it.
// tests/remote/host/toy_reader.c is a whole example.
//
// A reader depends on nothing else in the host, and takes any process that its caller may trace.
// It is called only while that process stands still.
#ifndef STATE_READER_H
#define STATE_READER_H

#include <doubletake.h>
#include <sys/types.h>

typedef void left_out_fn(void *user, const char *path, const char *reason);

// What to read, as under [state] in a target file. The lists end with NULL, and may be NULL.
typedef struct {
    const char *const *fields; // "players[0]", "world.level", "main::game"; or just "auto"
    const char *const *ignore; // paths, in which * stands for anything: "*.redraw"
    const char *const *arrays; // pointers to many, with what counts them: "*.items[item_count]"
    const char *clock;         // optional: a whole number, which becomes the checkpoint's turn
    left_out_fn *left_out;     // optional: is told once of each path that is not read
    void *user;                // passed to `left_out`
} state_desc_t;

// The bytes of the game's memory that hold a value, for a debugger to watch.
typedef struct {
    uint64_t address;
    size_t size;
} location_t;

// `self` is what `open` has returned. A later `pid` is that process, or a fork of it: after a
// snapshot is restored, the game is a fork.
typedef struct {
    const char *name;

    // Optional. Comes before the game starts, and the game inherits the environment that it sets.
    // That is how a reader gets code of its own into an interpreter.
    void (*prepare)(const state_desc_t *desc);

    // Finds the fields. Returns NULL and fills in `error` if one is not there, or not yet.
    void *(*open)(const state_desc_t *desc, pid_t pid, dt_error_t *error);
    void (*close)(void *self);

    // Lists the fields as they are now. Nothing that it lists may depend on an address.
    void (*list)(void *self, pid_t pid, dt_fields_t *fields);

    // False if there is no clock, or it cannot be read just now.
    bool (*clock)(void *self, pid_t pid, int64_t *ticks);

    // Finds a value by the path under which `list` gives it, such as "monsters[2].hp". Optional,
    // since a value in an interpreter may have no fixed place.
    bool (*locate)(void *self, pid_t pid, const char *path, location_t *found, dt_error_t *error);
} reader_ops_t;

// Makes a table known before main runs.
#define REGISTER_READER(ops)                                                                       \
    __attribute__((constructor)) static void register_##ops(void) {                                \
        reader_register(&(ops));                                                                   \
    }

void reader_register(const reader_ops_t *ops);
const reader_ops_t *reader_named(const char *name); // NULL if there is none

// What a checkpoint or a dump holds: the clock as the turn, and then the fields.
void reader_list_with_clock(const reader_ops_t *ops, void *self, pid_t pid, dt_fields_t *fields);

#endif
