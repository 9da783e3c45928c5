// The replay viewer: a playback under the control of keys and a clock.
#ifndef COMEDOWN_UI_VIEWER_H
#define COMEDOWN_UI_VIEWER_H

#include "store/playback.h"
#include "ui/dialog.h"

typedef struct {
    replay_t *replay;
    playback_t *playback;
    bool paused;
    bool full_speed;
    int speed;   // the index of a row in viewer.c
    int owed_ms; // time that has passed since the last step
    bool stuck;  // the next line of the file cannot be played
    bool overlay;
    bool asking;        // for a turn to go to
    int32_t asked_turn; // as typed so far, or -1
} viewer_t;

// What the app must do next.
typedef enum {
    VIEWER_STAYED,
    VIEWER_STEPPED, // forward, so the step's animations may run
    VIEWER_JUMPED,
    VIEWER_TAKE_OVER,
    VIEWER_QUIT,
} viewer_outcome_t;

// Starts playing at step 0. The viewer takes over the replay.
viewer_t *viewer_new(replay_t *replay, bool full_speed);

// Accepts NULL.
void viewer_destroy(viewer_t *viewer);

viewer_outcome_t viewer_key(viewer_t *viewer, keypress_t key);

// Call while viewer_playing.
viewer_outcome_t viewer_advance(viewer_t *viewer, int ms);

// Whether it has come to the end, a desync or a line that cannot be played.
bool viewer_finished(const viewer_t *viewer);

bool viewer_playing(const viewer_t *viewer);

// The mismatch, if it is at the step on screen.
const mismatch_t *viewer_desync(const viewer_t *viewer);

int viewer_steps_per_second(const viewer_t *viewer);

// In viewer_draw.c:

enum {
    VIEWER_STATUS_MAX = 80
};

// Such as "Paused  turn 7  step 9/120".
void viewer_status(const viewer_t *viewer, char status[VIEWER_STATUS_MAX]);

// Draws the status line and the overlay. Returns the part of `window` that the line leaves.
rect_t viewer_draw(const viewer_t *viewer, grid_t *grid, rect_t window);

// Fills in the prompt, the desync or the unplayable line, if there is one to show.
bool viewer_dialog(const viewer_t *viewer, dialog_t *dialog);

void viewer_help(dialog_t *dialog);

#endif
