// A state reader lists the variables of a running game, with no line of the game changed. Two runs
// are then compared by their variables, which names the field that differs, and not only by their
// pictures. There are two readers, and choice.h picks between them:
//
//     dwarf/   for compiled code. It reads the game's memory, guided by its debug info
//     script/  for Python and Lua. It has the shim copy the interpreter's objects
//
// The rest of the host knows a reader only by the table below. To add one, write a file that fills
// in a table and registers it, and link that file into the host. `--reader NAME` then chooses it.
// tests/remote/host/toy_reader.c is a whole example.
//
// A reader depends on nothing else in the host, and takes any process that its caller may trace.
// It is called only while that process stands still. The host uses it to compare runs. The search
// for suspects uses it too, through the program in ../values/, on a game that gdb has stopped.
#ifndef STATE_READER_H
#define STATE_READER_H

#include <doubletake.h>
#include <sys/types.h>

typedef void left_out_fn(void *user, const char *path, const char *reason);

// A process has only one tracer. If that is a debugger, it passes on what only a tracer may get.
typedef struct {
    int memory;                // an open /proc/PID/mem
    uint64_t pc;               // of the main thread
    const uint64_t *registers; // of that thread, by DWARF's numbers
    unsigned register_count;
} debugger_t;

// What to read, as under [state] in a target file. The lists end with NULL, and may be NULL.
typedef struct {
    const char *const *fields; // "players[0]", "world.level", "main::game"; or just "auto"
    const char *const *ignore; // paths, in which * stands for anything: "*.redraw"
    const char *const *arrays; // pointers to many, with what counts them: "*.items[item_count]"
    const char *clock;         // optional: a whole number, which becomes the checkpoint's turn
    left_out_fn *left_out;     // optional: is told once of each path that is not read
    void *user;                // passed to `left_out`

    // Also reads every other variable, with the locals of the running functions, and guesses the
    // lengths that `arrays` does not give. That is too noisy to compare, but may hold a mistake.
    bool everything;
    const debugger_t *debugger; // optional

    // Optional. Has the shim copy an interpreter's objects, as ../../shim/objects.h says.
    // Without this, a reader can only use the copy that was made last.
    void (*ask_for_objects)(void *game, const char *request, bool checks_names);
    void *game; // passed to `ask_for_objects`
} state_desc_t;

typedef enum {
    DECLARED_MEMBER,
    DECLARED_GLOBAL,
    DECLARED_STATIC, // within a function
    DECLARED_LOCAL
} declared_t;

// Where the source declares a variable or a member. A text that is not known is NULL.
typedef struct {
    declared_t as;
    const char *owner; // the struct of a member
    const char *name;
    const char *file;   // as the compiler names it
    const char *folder; // in which the compiler ran
    int line;
} declaration_t;

// One value that has no parts, or a large array of such, with its place in the game's memory.
typedef struct {
    const char *path;   // as `list` spells it, such as "monsters[2].hp"
    const char *text;   // the value for a person. It is in parentheses unless it is a number
    uint64_t address;   // 0 in an interpreter, where a value has no fixed place
    unsigned first_bit; // of a bit field
    size_t size;
    const uint8_t *bytes;   // NULL for a pointer, whose bytes differ from process to process
    bool is_real;           // a floating-point number
    bool is_behind_pointer; // so its address may change as the game runs
    bool is_ignored;        // `ignore` names it, or something that it is part of
    // The variable and the members that lead to it from the last pointer on, outermost first.
    const declaration_t *declarations;
    unsigned declaration_count;
} leaf_t;

typedef void leaf_fn(void *user, const leaf_t *leaf); // the leaf lasts until it returns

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

    // Passes on every value with its place, for a debugger to watch. Values near a variable come
    // before those behind many pointers. An ignored value is only marked, but an ignored pointer is
    // not followed. Optional.
    void (*locate)(void *self, pid_t pid, leaf_fn *found, void *user);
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
