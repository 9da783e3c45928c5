// libdoubletake: lets the doubletake harness, or any ZeroMQ client, play your game.
//
// Where the game would wait for a key, hand over its screen and get a key back:
//
//     #include <doubletake.h>
//
//     static char screen[24][80];
//     static dt_server_t *remote; // stays NULL when a person plays
//
//     static void start_remote(const char *endpoint) {
//         dt_error_t error;
//         remote = dt_server_new(&(dt_server_desc_t){.name = "mygame", .endpoint = endpoint},
//                                &error);
//         if (!remote) {
//             fprintf(stderr, "mygame: %s\n", error.message);
//             exit(2);
//         }
//     }
//
//     static int read_key(void) {
//         dt_screen_t shown = {.width = 80, .height = 24, .chars = screen[0]};
//         dt_key_t key;
//         dt_event_t event;
//         while ((event = dt_wait_key(remote, &shown, &key)) == DT_AGAIN)
//             draw_screen();
//         return event == DT_KEY ? key.character : event == DT_OFF ? getchar() : EOF;
//     }
//
// A real-time game calls dt_wait_tick instead: see Ticks, below.
//
// Call dt_server_destroy(remote) before exiting, and build with
// `cc game.c $(pkg-config --cflags --libs doubletake)`. Each further field of dt_server_desc_t
// earns a better check or more speed; `doubletake doctor` says which.
//
// Define DOUBLETAKE_DISABLE and every call compiles to nothing, with no library to link.
//
// The library never exits, prints or handles signals, and leaves rand() and random() where they
// were. Call it from one thread. Callbacks run inside its calls and must not call dt_wait_key.
//
// Build each struct with an initialiser, so that the fields you leave out are zero. Later releases
// take new fields out of `reserved`, so a program built today runs with any libdoubletake.so.1.
// They may add key codes, but send a new dt_event_t only to a game that asks for it.
#ifndef DOUBLETAKE_H
#define DOUBLETAKE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef DOUBLETAKE_DISABLE
#define DT_API static inline
#else
#define DT_API __attribute__((visibility("default")))
#endif

#define DT_VERSION "1.1.0"

// A description beyond these limits is refused, and so is a request: callbacks need not check.
enum {
    DT_MAX_LANES = 4096,
    DT_MAX_MARKS = 64,
    DT_MAX_PLAYERS = 8,
    DT_MAX_SNAPSHOTS = 4096,
    DT_MAX_RADIUS = 64,       // of a view
    DT_MAX_WINDOW = 1000,     // cells, each way
    DT_MAX_FRAMES = 100000,   // after one key
    DT_MAX_FRAME_MS = 3600000 // the length of one frame
};

// ---- Errors ------------------------------------------------------------------------------------

typedef struct {
    char message[512]; // cause and remedy, without a final newline
} dt_error_t;

// Formats a message into `error`, which may be NULL. Returns false, so that a callback can end
// with `return dt_fail(error, "cannot open %s", path);`.
DT_API bool dt_fail(dt_error_t *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// ---- Keys --------------------------------------------------------------------------------------

// The codes of the letter and digit keys are 'A' to 'Z' and '0' to '9', and that of a punctuation
// key is what it types without shift, such as '.'. These are the others.
enum {
    DT_KEY_BACKSPACE = '\b',
    DT_KEY_TAB = '\t',
    DT_KEY_ENTER = '\n',
    DT_KEY_ESC = 27,
    DT_KEY_SPACE = ' ',
    DT_KEY_QUESTION_MARK = '?',
    DT_KEY_UP = 256,
    DT_KEY_DOWN,
    DT_KEY_LEFT,
    DT_KEY_RIGHT,
    DT_KEY_NUMPAD_0 = 272, // DT_KEY_NUMPAD_0 + 9 is the last
    DT_KEY_F1 = 288        // DT_KEY_F1 + 11 is F12
};

typedef struct {
    int code;
    bool alt, ctrl, shift;
    // What a terminal would read: 'a', 'A' with shift, 1 with ctrl, '!' for shift and 1 (as on a
    // US keyboard), '7' from the numpad. For arrows and function keys it equals `code`.
    int character;
    // If `timed`, run exactly `frames` frames of `ms` milliseconds after the key, maybe none.
    // If not, run frames until one-shot animations have settled.
    bool timed;
    int frames, ms;
    int lane;              // 0 unless the game has lanes
    void *game;            // that lane's game
    bool predicted, again; // see Rollback, below
    void *reserved[3];
} dt_key_t;

// ---- Ticks: for a game that runs whether or not a key is pressed -------------------------------
//
// Set `players` in dt_server_desc_t, and ask for each tick's inputs where the fixed-step loop
// would poll for events and wait for its clock:
//
//     static uint32_t pixels[200][320];
//     dt_screen_t shown = {.width = 320, .height = 200, .pixels = pixels[0]};
//     dt_tick_t tick;
//     for (dt_event_t event; (event = dt_wait_tick(remote, &shown, &tick)) != DT_STOP;) {
//         if (event == DT_TICK) {
//             for (int p = 0; p < 2; p++) {
//                 inputs[p].run = dt_input(&tick, p, DT_KEY_RIGHT);
//                 inputs[p].jump = dt_pressed(&tick, p, DT_KEY_SPACE);
//             }
//             run_tick(inputs);
//         }
//         draw(pixels);
//     }

// A control is a key, by its code, or one of these. Each player has a whole set.
enum {
    DT_KEY_CTRL = 304,
    DT_KEY_ALT,
    DT_KEY_SHIFT,
    DT_MOUSE_LEFT = 320,
    DT_MOUSE_MIDDLE,
    DT_MOUSE_RIGHT,
    DT_WHEEL_UP, // each press is one notch
    DT_WHEEL_DOWN,
    DT_PAD_A = 336, // a gamepad's buttons and axes are in SDL's order
    DT_PAD_B,
    DT_PAD_X,
    DT_PAD_Y,
    DT_PAD_BACK,
    DT_PAD_GUIDE,
    DT_PAD_START,
    DT_PAD_LEFT_STICK,
    DT_PAD_RIGHT_STICK,
    DT_PAD_LEFT_SHOULDER,
    DT_PAD_RIGHT_SHOULDER,
    DT_PAD_UP,
    DT_PAD_DOWN,
    DT_PAD_LEFT,
    DT_PAD_RIGHT,
    // The rest are axes, from -32768 to 32767. All start at 0.
    DT_MOUSE_X = 368, // in pixels from the top left; beyond the window, for a game that grabs it
    DT_MOUSE_Y,
    DT_PAD_LEFT_X,
    DT_PAD_LEFT_Y,
    DT_PAD_RIGHT_X,
    DT_PAD_RIGHT_Y,
    DT_PAD_LEFT_TRIGGER,
    DT_PAD_RIGHT_TRIGGER
};

typedef struct {
    int player, control;
    int value;     // 1 for a key or button that went down, 0 for up; or where an axis moved to
    int character; // what a key that went down types, as in dt_key_t; else 0
} dt_change_t;

// What its pointers lead to lasts until the next wait.
typedef struct {
    const dt_change_t *changes; // since the last tick, in order: for a game that reads events
    int change_count;
    int ms;       // with `timing`: how long this tick's frame takes. 0 for the usual time
    bool watched; // the frame after this tick may be looked at; others need not be drawn
    int lane;     // 0 unless the game has lanes
    void *game;   // that lane's game
    const struct dt_controls *controls;
    bool predicted, again; // see Rollback, below
    void *reserved[5];
} dt_tick_t;

// 1 while a key or button is held, or the position of an axis. 0 for an unknown player or control.
DT_API int dt_input(const dt_tick_t *tick, int player, int control);
// Whether a key or button went down since the last tick, even if it is up again.
DT_API bool dt_pressed(const dt_tick_t *tick, int player, int control);

// ---- Rollback: for a game that predicts other players' inputs ----------------------------------
//
// Put GGPO's three callbacks, or the like, in dt_server_desc_t. The harness then has the game take
// a snapshot, run up to 8 ticks on wrong inputs, restore it, and run the right ones. Two flags of
// each tick or key tell the game what its netcode would:
//
//     predicted   it will be undone. Record nothing, and do nothing that cannot be taken back
//     again       it has been run before, maybe on other inputs
//
//     run_tick(inputs);
//     if (!tick.predicted)
//         record(inputs);
//     if (shot_fired && !tick.again) {
//         play_sound(SHOT);
//         dt_effect("shot", shooter);
//     }

// Notes something that no rollback can undo, such as a sound, a rumble or an achievement. It is a
// bug if one name and id come in two runs of the same tick. Needs no server.
DT_API void dt_effect(const char *name, int64_t id);

// ---- Screens -----------------------------------------------------------------------------------

// Points at the game's own cells, row by row. Set one of `chars`, `glyphs`, `text` and `pixels`.
// Control characters, 0 among them, show as spaces.
typedef struct {
    int width, height;
    const char *chars;       // a byte for each cell: ASCII or Latin-1
    const uint32_t *glyphs;  // a Unicode code point for each cell
    const char *text;        // UTF-8 lines, each ended by '\n'; cut or padded to the size
    const uint32_t *fg, *bg; // optional: 0xRRGGBB for each cell
    size_t stride;           // for an array of structs: the bytes from one cell to the next
    int pitch;               // for rows longer than `width`: the cells from one row to the next
    const uint32_t *pixels;  // in place of cells: 0xRRGGBB for each pixel. The top byte is ignored
    void *reserved[3];
} dt_screen_t;

// ---- Fields: name the state once, and get checkpoints, dumps and diffs -------------------------
//
//     static void list_fields(void *game, dt_fields_t *f) {
//         dt_step(f, commands_recorded);
//         dt_uint(f, "rng", rng_state);
//         dt_list(f, "monsters");
//         for (int i = 0; i < monster_count; i++) {
//             dt_group(f, NULL);
//             dt_int(f, "id", monsters[i].id); // diffs match list entries by "id"
//             dt_int(f, "hp", monsters[i].hp);
//             dt_end(f);
//         }
//         dt_end(f);
//     }
//
// Name all that can affect a later turn, and nothing cosmetic. Each top-level name is one section
// of the digest, which is the same on every platform. Names within a list are ignored. Groups and
// lists nest up to 64 deep; deeper ones, or a wrong number of dt_end calls, fail the request.

typedef struct dt_fields dt_fields_t;
typedef void dt_fields_fn(void *game, dt_fields_t *fields);

DT_API void dt_int(dt_fields_t *fields, const char *name, int64_t value);
DT_API void dt_uint(dt_fields_t *fields, const char *name, uint64_t value);
DT_API void dt_real(dt_fields_t *fields, const char *name, double value);
DT_API void dt_text(dt_fields_t *fields, const char *name, const char *text); // may be NULL
// For arrays of bytes. A struct's padding and pointers would differ from run to run.
DT_API void dt_bytes(dt_fields_t *fields, const char *name, const void *bytes, size_t size);
DT_API void dt_group(dt_fields_t *fields, const char *name);
DT_API void dt_list(dt_fields_t *fields, const char *name);
DT_API void dt_end(dt_fields_t *fields); // closes the innermost group or list

// Optional, shown in clear in a checkpoint, and in no section. The step counts the commands
// recorded so far, and aligns a live game with its replay.
DT_API void dt_step(dt_fields_t *fields, int64_t step);
DT_API void dt_turn(dt_fields_t *fields, int64_t turn);
DT_API void dt_player(dt_fields_t *fields, int64_t x, int64_t y);
// A hash of what kind of moment this is, coarser than the state. Bots seek scenes that are new.
DT_API void dt_scene(dt_fields_t *fields, uint32_t scene);

// The checkpoint as one line of JSON, to record after each command. Needs no server. The caller
// frees it. NULL if memory ran out or the fields nest wrongly.
DT_API char *dt_checkpoint(dt_fields_fn *list_fields, void *game);

// ---- Tracing random draws ----------------------------------------------------------------------

// Evaluates `draw` once, notes where it was made, and yields its value:
//
//     #define roll(sides) DT_TRACE(next_random() % (sides))
#ifdef DOUBLETAKE_DISABLE
#define DT_TRACE(draw) (draw)
#else
#define DT_TRACE(draw)                                                                             \
    __extension__({                                                                                \
        __typeof__((draw) + 0) dt_drawn = (draw);                                                  \
        dt_trace_draw((long double)dt_drawn, __FILE__, __LINE__, __func__);                        \
        dt_drawn;                                                                                  \
    })
#endif

// The same, for a game with a hook of its own. The strings must outlive the server, as literals
// do. The draw belongs to the lane last given a key or a callback, and is dropped unless that
// lane is being traced.
DT_API void dt_trace_draw(long double value, const char *file, int line, const char *function);

// ---- The server --------------------------------------------------------------------------------

typedef struct {
    uint64_t seed;
    const char *record; // the replay file to write, or NULL for none
    int lane;
} dt_reset_t;

typedef struct {
    int width, height; // 0: as it is
    int draw;          // 1: draw every frame whole; 0: only what is asked for; -1: as it is
} dt_window_t;

// Where a game's window is on the desktop. A minimised one has no focus either.
typedef enum {
    DT_FOCUSED,
    DT_UNFOCUSED,
    DT_MINIMISED
} dt_focus_t;

// A sign of progress, such as the dungeon level, that guides the harness's search.
typedef struct {
    const char *name;          // a mark named "ending" is 0 during play
    int count;                 // its values run from 0 to count - 1, and are clamped to that
    bool climbs;               // higher is further into the game
    const char *const *labels; // optional: `count` names
    void *reserved[2];
} dt_mark_t;

// Every field is optional. The struct is copied; `name`, `marks` and `stop` must outlive the
// server. A callback that takes `error` returns false or NULL after dt_fail, having changed
// nothing. Pointers passed to a callback last until it returns.
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): the order is the ABI
    const char *name;
    // "ipc://PATH" or "tcp://ADDRESS:PORT". NULL means $DOUBLETAKE_ENDPOINT, or else a socket
    // named after the game, in a folder that only this user can enter.
    const char *endpoint;
    // Allows TCP beyond loopback. Whoever can connect can then write files as this user.
    bool allow_network;
    // The flag that your own signal handler sets, if you have one. dt_wait_key watches it.
    const volatile sig_atomic_t *stop;
    // Lane 0's game, passed to callbacks. A game that keeps globals leaves it NULL.
    void *game;

    // Draws a whole frame and points `screen` at it, for a game that gives dt_wait_key no screen.
    // Called only when a screen is wanted. The cells must last until the next callback.
    void (*draw)(void *game, dt_screen_t *screen);
    // Fills in the (2 * radius + 1)^2 code points around the player, row by row. Returns false
    // while no player is in play: in a menu, at a prompt, after the end.
    bool (*view)(void *game, int radius, uint32_t *glyphs);
    bool (*window)(void *game, const dt_window_t *window, dt_error_t *error);
    bool timing; // the game obeys a key's `timed`, `frames` and `ms`, or a tick's `ms`

    // Gives checkpoints and dumps.
    dt_fields_fn *fields;
    // Or supply either as the text of a JSON object. It stays yours, and must last until the next
    // callback. NULL fails the request. `dump` gives the state itself, not {"state": ...}.
    const char *(*checkpoint)(void *game);
    const char *(*dump)(void *game);

    bool trace; // the game uses DT_TRACE or dt_trace_draw
    // Called when a lane's tracing starts, and again after each reset or load of that lane: the
    // moment to install a hook that calls dt_trace_draw. Implies `trace`.
    void (*start_trace)(void *game);

    bool (*save)(void *game, const char *path, dt_error_t *error);
    bool (*load)(void *game, const char *path, dt_error_t *error);

    const dt_mark_t *marks;
    int mark_count;
    void (*read_marks)(void *game, int *values); // one for each mark; may run after every key

    // Leaves the current game and starts another in its place.
    bool (*reset)(void *game, const dt_reset_t *reset, dt_error_t *error);
    // Lanes are independent games in one process, and need `reset`. The first reset of a lane
    // other than 0 calls `open_lane` instead, which returns a new game with lane 0's cheats and
    // with drawing off. dt_server_destroy passes each such game to `close_lane`.
    int lanes; // how many, counting lane 0
    void *(*open_lane)(void *first_game, const dt_reset_t *reset, dt_error_t *error);
    void (*close_lane)(void *game);

    int players; // for a game that calls dt_wait_tick: how many sets of controls it reads
    bool pixels; // its screens are pixels

    // Keeps the whole game in memory, in a slot, in place of what the slot held; and goes back to
    // it, any number of times. Each lane has its own slots. Only a filled slot is restored.
    bool (*snapshot)(void *game, int slot, dt_error_t *error);
    bool (*restore)(void *game, int slot, dt_error_t *error);
    int snapshots; // how many slots

    // For rollback, as in GGPO's GGPOSessionCallbacks. They take no game, so there can be no lanes.
    // `frame` counts the ticks of this game, and `checksum` is not read. free_buffer is optional.
    bool (*save_game_state)(unsigned char **buffer, int *len, int *checksum, int frame);
    bool (*load_game_state)(unsigned char *buffer, int len);
    void (*free_buffer)(void *buffer);

    // For lockstep: makes this the machine of another player than 0, with that player's camera,
    // selection and settings, until the next call. It comes before the first input: if the start of
    // a game reads the seat, start again. The fields, dt_player too, must not depend on it.
    bool (*seat)(void *game, int player, dt_error_t *error);
    int seats; // how many, from 2 to DT_MAX_PLAYERS, if not `players`

    // In place of `snapshots`: how many slots all lanes share, so that one lane may be told to
    // restore what another kept. The explorer then plays far fewer steps again.
    size_t shared_snapshots;

    // For a game in real time: its player turns to another window, or comes back. Do before the
    // next tick whatever the game does when its desktop tells it so.
    bool (*focus)(void *game, dt_focus_t focus, dt_error_t *error);

    void *reserved[sizeof(void *) == 8 ? 5 : 4];
} dt_server_desc_t;

typedef struct dt_server dt_server_t;

// Binds the endpoint. Returns NULL and fills in `error` if that is malformed, not allowed or in
// use, or if the description contradicts itself.
DT_API dt_server_t *dt_server_new(const dt_server_desc_t *desc, dt_error_t *error);

// The endpoint as bound, for telling the user. It lasts as long as the server.
DT_API const char *dt_server_endpoint(const dt_server_t *server);

typedef enum {
    DT_OFF,   // `server` is NULL, or the library is compiled out: read the keyboard
    DT_KEY,   // `key` is filled in: act on it, then call again
    DT_AGAIN, // no key: a signal handler ran, or a request such as reset or load has outdated the
              // screen that was handed over. Go back to the top of the main loop, and call again
    DT_STOP,  // `stop` was set, or the socket broke: shut down
    DT_TICK   // from dt_wait_tick only. `tick` is filled in: run one tick, then call again
} dt_event_t;

// Tells the client what the last key led to, then serves requests until one presses a key. The
// keys of a script come back one by one, like any others. `screen` is what the game shows now,
// and is read during this call only; pass NULL to have `draw` called instead.
DT_API dt_event_t dt_wait_key(dt_server_t *server, const dt_screen_t *screen, dt_key_t *key);

// The same for a game with `players`, one tick at a time; any other game gets DT_STOP. Its menus
// may still call dt_wait_key, which lets ticks pass until player 0 presses a key.
DT_API dt_event_t dt_wait_tick(dt_server_t *server, const dt_screen_t *screen, dt_tick_t *tick);

// Answers the last key with a final screen, for a game that is about to exit. Optional: the
// protocol lets a game exit without a word.
DT_API void dt_last_screen(dt_server_t *server, const dt_screen_t *screen);

// Answers the last key if there is a `draw` callback, so call it before freeing lane 0's game.
// Then closes the other lanes and the socket, and removes the socket's file. Accepts NULL.
DT_API void dt_server_destroy(dt_server_t *server);

// ---- Verifying a replay ------------------------------------------------------------------------
//
// The replay file's format is yours. If it holds dt_checkpoint's line for the start and for each
// command, a verifier compares them and words the verdict that the harness reads:
//
//     dt_verifier_t *verifier = dt_verifier_new(&(dt_verifier_desc_t){
//         .file = path, .fields = list_fields, .inspect = step_argument});
//     start_game(read_seed(file));
//     while (dt_verify_step(verifier, read_checkpoint(file)) && read_command(file, &command))
//         run_command(command);
//     puts(dt_verdict(verifier));
//     int exit_code = dt_verifier_status(verifier);
//     dt_verifier_destroy(verifier);

// The values are the customary exit codes.
typedef enum {
    DT_OK,
    DT_DESYNC,
    DT_UNREADABLE,
    DT_INCOMPATIBLE
} dt_status_t;

typedef struct {
    const char *file; // named in the verdict; must outlive the verifier
    dt_fields_fn *fields;
    void *game;
    // Optional: a step in decimal, straight from the command line. The verdict then holds the
    // state after that step and the draws made during it.
    const char *inspect;
    void *reserved[8];
} dt_verifier_desc_t;

typedef struct dt_verifier dt_verifier_t;

// NULL if memory ran out, which the calls below accept and report as DT_UNREADABLE.
DT_API dt_verifier_t *dt_verifier_new(const dt_verifier_desc_t *desc);

// Call at the start and after each command, with the checkpoint recorded there, or NULL if there
// is none. Returns whether to play on. Without dt_step, steps are counted by these calls, from 0.
DT_API bool dt_verify_step(dt_verifier_t *verifier, const char *recorded);

// Gives up on the file, as DT_UNREADABLE or DT_INCOMPATIBLE.
DT_API void dt_verifier_reject(dt_verifier_t *verifier, dt_status_t status, const char *cause);

DT_API dt_status_t dt_verifier_status(const dt_verifier_t *verifier);

// One line of JSON, without a newline. It lasts until the next call on this verifier.
DT_API const char *dt_verdict(dt_verifier_t *verifier);

DT_API void dt_verifier_destroy(dt_verifier_t *verifier); // accepts NULL

// ---- The library compiled out. The manual ends here --------------------------------------------

#ifdef DOUBLETAKE_DISABLE
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
DT_API bool dt_fail(dt_error_t *error, const char *format, ...) { return false; }
DT_API void dt_int(dt_fields_t *fields, const char *name, int64_t value) {}
DT_API void dt_uint(dt_fields_t *fields, const char *name, uint64_t value) {}
DT_API void dt_real(dt_fields_t *fields, const char *name, double value) {}
DT_API void dt_text(dt_fields_t *fields, const char *name, const char *text) {}
DT_API void dt_bytes(dt_fields_t *fields, const char *name, const void *bytes, size_t size) {}
DT_API void dt_group(dt_fields_t *fields, const char *name) {}
DT_API void dt_list(dt_fields_t *fields, const char *name) {}
DT_API void dt_end(dt_fields_t *fields) {}
DT_API void dt_step(dt_fields_t *fields, int64_t step) {}
DT_API void dt_turn(dt_fields_t *fields, int64_t turn) {}
DT_API void dt_player(dt_fields_t *fields, int64_t x, int64_t y) {}
DT_API void dt_scene(dt_fields_t *fields, uint32_t scene) {}
DT_API void dt_effect(const char *name, int64_t id) {}
DT_API char *dt_checkpoint(dt_fields_fn *list_fields, void *game) { return NULL; }
DT_API void dt_trace_draw(long double value, const char *file, int line, const char *function) {}
DT_API dt_server_t *dt_server_new(const dt_server_desc_t *desc, dt_error_t *error) {
    static const dt_error_t absent = {"this build has no remote control"};
    if (error) *error = absent;
    return NULL;
}
DT_API const char *dt_server_endpoint(const dt_server_t *server) { return ""; }
DT_API dt_event_t dt_wait_key(dt_server_t *server, const dt_screen_t *screen, dt_key_t *key) {
    return DT_OFF;
}
DT_API dt_event_t dt_wait_tick(dt_server_t *server, const dt_screen_t *screen, dt_tick_t *tick) {
    return DT_OFF;
}
DT_API int dt_input(const dt_tick_t *tick, int player, int control) { return 0; }
DT_API bool dt_pressed(const dt_tick_t *tick, int player, int control) { return false; }
DT_API void dt_last_screen(dt_server_t *server, const dt_screen_t *screen) {}
DT_API void dt_server_destroy(dt_server_t *server) {}
// With nothing to compare by, a replay is refused rather than passed unchecked.
DT_API dt_verifier_t *dt_verifier_new(const dt_verifier_desc_t *desc) { return NULL; }
DT_API bool dt_verify_step(dt_verifier_t *verifier, const char *recorded) { return false; }
DT_API void dt_verifier_reject(dt_verifier_t *verifier, dt_status_t status, const char *cause) {}
DT_API dt_status_t dt_verifier_status(const dt_verifier_t *verifier) { return DT_INCOMPATIBLE; }
DT_API const char *dt_verdict(dt_verifier_t *verifier) {
    return "{\"status\":\"incompatible\",\"error\":\"this build cannot verify replays\"}";
}
DT_API void dt_verifier_destroy(dt_verifier_t *verifier) {}
// clang-format on
#pragma GCC diagnostic pop
#endif

#ifdef __cplusplus
}
#endif
#endif
