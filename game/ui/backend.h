// The seam between the game and a machine: keys and time come in, a grid of cells goes out.
//
// The frame loop (ui/loop.c) repeats `wait`, `now_ms`, `present`. A backend knows no rule of the
// game, and owns the only clock that the game ever reads.
#ifndef COMEDOWN_UI_BACKEND_H
#define COMEDOWN_UI_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The keys of docs/protocol.md. (The prefix KEY_ belongs to curses.)
typedef enum {
    CODE_NONE,
    CODE_A, // letters run to CODE_Z; a capital is the letter with `shift`
    CODE_Z = CODE_A + 25,
    CODE_D0, // the top row
    CODE_D9 = CODE_D0 + 9,
    CODE_NUMPAD0,
    CODE_NUMPAD9 = CODE_NUMPAD0 + 9,
    CODE_F1,
    CODE_F12 = CODE_F1 + 11,
    CODE_UP,
    CODE_DOWN,
    CODE_LEFT,
    CODE_RIGHT,
    CODE_ENTER,
    CODE_SPACE,
    CODE_ESC,
    CODE_QUESTION_MARK,
    CODE_BACKSPACE, // only edits the viewer's "go to turn" prompt; not on the wire
    CODE_COUNT,
} key_code_t;

#define CODE_LETTER(capital) ((key_code_t)(CODE_A + ((capital) - 'A')))

typedef struct {
    key_code_t code;
    bool alt, ctrl, shift;
} keypress_t;

// The key that types this ASCII character, or one whose code is CODE_NONE.
keypress_t keypress_from_char(int character);

typedef uint32_t colour_t; // 0xRRGGBB

// What colour alone would say, for backends that have little or none of it.
typedef enum {
    CELL_DIM = 1 << 0,       // remembered but out of sight; minor text
    CELL_BOLD = 1 << 1,      // the player, creatures, headings
    CELL_HIGHLIGHT = 1 << 2, // the background matters: glow, blast, the chosen menu entry
    CELL_TEXT = 1 << 3,      // sidebar or dialog, not map: neighbours in the row form words
} cell_style_t;

typedef struct {
    colour_t fg, bg;
    char glyph;    // printable ASCII
    uint8_t style; // cell_style_t bits
    // Of CELL_TEXT. Where letters are narrower than cells, they close up towards the left edge of
    // this column.
    uint8_t anchor;
} cell_t;

typedef struct {
    int width, height;
} grid_size_t;

enum {
    GRID_WIDTH = 63, // the size the game is designed for: the map, then the sidebar
    GRID_HEIGHT = 43,
    GRID_SIDEBAR_WIDTH = 20,
    GRID_MIN_WIDTH = 40, // any smaller, and the game asks for more room instead of the map
    GRID_MIN_HEIGHT = 20,
    GRID_MAX_SIDE = 255, // a larger screen gets a grid of this size
};

typedef struct {
    int width, height;
    cell_t *cells; // row-major
} grid_t;

typedef enum {
    INPUT_NONE,   // the time ran out
    INPUT_KEY,    // one key went down, or repeated
    INPUT_RESIZE, // the size may have changed or the picture was lost: the next frame is presented
    INPUT_QUIT,   // the window closed, input ended, or a signal asked the game to end
} input_kind_t;

typedef struct {
    input_kind_t kind;
    keypress_t key; // of INPUT_KEY
} input_t;

enum {
    WAIT_FOREVER = -1
};

typedef struct {
    void *ctx;
    // How many cells fit. The game fills them all, giving the map whatever the sidebar leaves.
    // Asked before the first frame and after each INPUT_RESIZE.
    grid_size_t (*size)(void *ctx);
    // Sleeps until the next event, or for `timeout_ms` (0: just looks; or WAIT_FOREVER).
    // Events queue up and come out one per call, so none is lost. May return INPUT_NONE early.
    input_t (*wait)(void *ctx, int timeout_ms);
    // A clock that never runs backwards. Its origin does not matter.
    uint64_t (*now_ms)(void *ctx);
    // Shows a frame. The grid is only valid during the call.
    void (*present)(void *ctx, const grid_t *grid);
    // Gives the screen back as it was found, and frees `ctx`.
    void (*close)(void *ctx);
    // If the screen is lost, any of these may call exit() instead of returning.
    bool may_exit;
} backend_t;

// Why a backend could not open: cause and remedy in one line, without a newline.
typedef struct {
    char text[256];
} backend_error_t;

#endif
