#include "ui/menu.h"

#include <ctype.h>
#include <unistd.h>

#include "ui/keys.h"
#include "ui/palette.h"

typedef struct {
    char letter;
    const char *text;
    void (*choose)(app_t *app);
} entry_t;

static void resume(app_t *app) {
    app->in_menu = false;
}

static void start_anew(app_t *app) {
    app->in_menu = false;
    app_command(app, COMMAND_NEW_GAME);
}

static void save(app_t *app) {
    problem_t problem;
    if (!app->desc.save_file) {
        app_notify(app, "There is nowhere to save. Start the game with --save-file FILE.");
    } else if (session_save(app->session, app->desc.save_file, &problem)) {
        app->unsaved = false;
        app_notify(app, "Saved.");
    } else {
        app_warn(app, "The game was not saved", &problem);
    }
}

static void continue_saved(app_t *app) {
    problem_t problem;
    if (!app->desc.save_file || access(app->desc.save_file, F_OK) != 0) {
        app_notify(app, "There is no saved game yet.");
    } else if (app_load(app, app->desc.save_file, &problem)) {
        app_notify(app, "Welcome back.");
    } else {
        app_warn(app, "The saved game cannot be loaded", &problem);
    }
}

static const entry_t entries[] = {
    {'R', "Resume", resume},      {'N', "Start anew", start_anew},
    {'S', "Save", save},          {'C', "Continue the saved game", continue_saved},
    {'H', "Help", app_open_help}, {'Q', "Quit", app_quit},
};
enum {
    ENTRY_COUNT = COUNT_OF(entries)
};

void menu_open(app_t *app) {
    app->in_menu = true;
    app->menu_choice = 0;
}

void menu_key(app_t *app, keypress_t key) {
    if (key.code == CODE_ESC) {
        resume(app);
    } else if (key.code == CODE_UP || key.code == CODE_DOWN) {
        int step = key.code == CODE_DOWN ? 1 : ENTRY_COUNT - 1;
        app->menu_choice = (app->menu_choice + step) % ENTRY_COUNT;
    } else if (key.code == CODE_ENTER) {
        entries[app->menu_choice].choose(app);
    }
    for (int i = 0; i < ENTRY_COUNT; i++) {
        if (key_letter(key) == entries[i].letter) {
            entries[i].choose(app);
        }
    }
}

void menu_dialog(const app_t *app, dialog_t *dialog) {
    dialog_begin(dialog, "comedown", COLOUR_WHITE, "Press a letter, or Up, Down, Enter");
    for (int i = 0; i < ENTRY_COUNT; i++) {
        char letter[] = {(char)tolower(entries[i].letter), '\0'};
        dialog_add(dialog, letter, COLOUR_YELLOW, "%s", entries[i].text);
    }
    dialog->chosen_row = app->menu_choice;
}
