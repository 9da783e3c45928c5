// The protocol without its socket: requests in; keys and replies out.
#ifndef DT_SESSION_H
#define DT_SESSION_H

#include "buffer.h"
#include "controls.h"
#include "doubletake.h"
#include "feature_source.h"
#include "rollback.h"
#include "screen.h"
#include "trace.h"

typedef struct {
    bool open;
    void *game;
    dt_trace_t trace;
    dt_controls_t controls;
    bool marks_reported;
    int marks[DT_MAX_MARKS];                      // as `play` last reported them
    uint64_t filled_slots[DT_MAX_SNAPSHOTS / 64]; // a bit for each
    dt_controls_t *saved_controls;                // one for each slot, from the first snapshot on
} dt_lane_t;

// A request that presses keys. It spans many calls of dt_wait_key, since each key returns to the
// game. A plain key is a script of one word that is answered with the screen.
typedef struct {
    bool running, plain;
    dt_buffer_t words; // a dt_word_t for each word of every script, and for each script's end
    size_t next_word;
    int first_lane, script;
    int pressed;   // keys or ticks of the current script so far
    int ticks_run; // of the next word
    size_t looks;  // how many checkpoints and hashes its ticks take
    bool
        key_in_game; // the game has been given a key or a tick, and what it led to is not yet noted
    int radius;      // of the views; negative for none
    bool wants_marks, wants_screens;
    bool watches; // the view and the screen are read after every key, though only the last are sent
    // The entries of the reply's lists.
    dt_buffer_t views, screens, checkpoints, frames, marks, features;
} dt_play_t;

typedef struct {
    dt_server_desc_t desc;
    dt_lane_t *lanes;         // desc.lanes of them
    uint32_t *view;           // room for the largest view
    const dt_screen_t *shown; // lane 0's screen, while the game is in the call that handed it over
    bool shown_is_outdated;
    dt_play_t play;
    dt_rollback_t rollback;
    dt_feature_source_t features; // all zeros unless the game is the host
    dt_buffer_t reply;
} dt_session_t;

// session.c: the games, and what can be seen of them.
bool dt_session_open(dt_session_t *session, const dt_server_desc_t *desc, dt_error_t *error);
void dt_session_close_lanes(dt_session_t *session); // all but lane 0
void dt_session_close(dt_session_t *session);
void dt_session_refuse(dt_session_t *session, const char *cause); // replaces the reply
dt_screen_t dt_lane_screen(dt_session_t *session, int lane);
void dt_put_lane_screen(dt_buffer_t *out, dt_session_t *session, int lane, dt_screen_form_t form);
void dt_put_lane_view(dt_buffer_t *out, dt_session_t *session, int lane, int radius);
bool dt_put_lane_checkpoint(dt_buffer_t *out, dt_session_t *session, int lane, dt_error_t *error);
bool dt_put_lane_dump(dt_buffer_t *out, dt_session_t *session, int lane, dt_error_t *error);
void dt_read_lane_marks(dt_session_t *session, int lane, int *values);
void dt_put_marks(dt_buffer_t *out, const dt_session_t *session, const int *values);
bool dt_check_lane_open(const dt_session_t *session, int lane, dt_error_t *error);

// A lane's game. Random draws belong to this lane from now on.
static inline void *dt_enter_lane(dt_session_t *session, int lane) {
    dt_current_trace = &session->lanes[lane].trace;
    return session->lanes[lane].game;
}

// ops.c: either writes the reply, or starts a play.
void dt_session_handle(dt_session_t *session, const char *bytes, size_t size);

// play.c: notes what the last key led to, and gives the next. Returns false if there is none:
// the reply to the last request is then complete.
bool dt_session_next_key(dt_session_t *session, dt_key_t *key);
bool dt_session_next_tick(dt_session_t *session, dt_tick_t *tick); // for a game with players

// play.c: completes the reply for a game that will take no more keys.
void dt_session_stop_play(dt_session_t *session);

#endif
