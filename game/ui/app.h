// One running game with all that surrounds it: menus, animation and perhaps a replay to watch.
// Keys and time go in. Only keys reach the rules, and only as commands through the session.
#ifndef COMEDOWN_UI_APP_H
#define COMEDOWN_UI_APP_H

#include "store/session.h"
#include "ui/map.h"
#include "ui/viewer.h"

typedef struct {
    session_desc_t session;
    const char *replay_file; // where to record; NULL for a new file in the state folder
    const char *save_file;   // the menu's save; NULL for none
    bool save_on_quit;       // even if nothing was played since the last save
    bool exit_after;         // quit as soon as the game or the replay ends
    bool reduce_motion;
    bool hold_warnings; // stderr is the screen, so leave `warning` for the caller to print
} app_desc_t;

typedef struct {
    app_desc_t desc;
    session_t *session;
    viewer_t *viewer; // while a replay is watched, it has the keys and the screen
    bool unsaved;     // a command was played since the last start, save or load
    bool quit;
    bool save_lost; // saving on the way out failed

    bool in_menu;
    int menu_choice;
    bool in_help; // over the game or the menu
    int help_page, help_scroll;
    char notice[DIALOG_TEXT_MAX]; // shown until the next command
    problem_t warning;            // the latest; its text is empty if there was none

    grid_size_t size;
    animation_t animation;
    atlas_t atlas;
    uint64_t since_key_ms;
} app_t;

// Starts a game, as yet unrecorded. The strings in `desc` must outlive the app.
void app_init(app_t *app, const app_desc_t *desc);

// Completes the replay, and frees all but the struct itself.
void app_free(app_t *app);

// Starts recording. If that fails, it warns, and the game goes on unrecorded.
void app_record(app_t *app);

// Shows a replay in place of the game. The app takes over the viewer.
void app_watch(app_t *app, viewer_t *viewer);

// Both leave the app as it was on failure. `record` may be NULL.
bool app_reset(app_t *app, uint64_t seed, const char *record, problem_t *problem);
bool app_load(app_t *app, const char *path, problem_t *problem);

// As session_restore, with every menu closed.
void app_restore(app_t *app, const sim_t *sim, uint32_t step);

// Plays a command, and starts its animations.
void app_command(app_t *app, command_t command);

void app_key(app_t *app, keypress_t key);
void app_advance(app_t *app, int ms);
void app_resize(app_t *app, grid_size_t size);

// Saves the game if that is due, and completes the replay.
void app_quit(app_t *app);

void app_open_help(app_t *app);

// Shows a line of news until the next command.
void app_notify(app_t *app, const char *text);

// Tells the player of a problem that does not stop the game.
void app_warn(app_t *app, const char *consequence, const problem_t *problem);

// The game on screen: the live one, or the replay's.
const sim_t *app_sim(const app_t *app);
uint32_t app_step(const app_t *app);

// Fills in the dialog that is open, if there is one.
bool app_dialog(const app_t *app, dialog_t *dialog);

// Whether a move key would move the player now.
bool app_in_play(const app_t *app);

// Whether nothing but repeating effects will change until the next key.
bool app_settled(const app_t *app);

#endif
