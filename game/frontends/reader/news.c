#include "frontends/reader/news.h"

#include <ctype.h>
#include <string.h>

#include "ui/words.h"

static const char reader_keys[] = "Ask with s for status, m for monsters, i for items, o for open "
                                  "directions, f for the way to your friend.";

// The words around the name of the event's item or creature.
typedef struct {
    const char *before;
    enum {
        NAMES_NOTHING,
        NAMES_ITEM,
        NAMES_CREATURE
    } names;
    const char *after;
} phrase_t;

// An event without a phrase is told by a notice, the end screen, or the numbers that follow.
static const phrase_t phrases[EVENT_STARTED + 1] = {
    [EVENT_BLOCKED] = {"A tree is in the way", NAMES_NOTHING, ""},
    [EVENT_ITEM_MISSING] = {"You have no ", NAMES_ITEM, ""},
    [EVENT_COMPELLED] = {"You cannot resist your ", NAMES_ITEM, ""},
    [EVENT_STUNNED] = {"You are stunned", NAMES_NOTHING, ""},
    [EVENT_PANICKED] = {"You panic", NAMES_NOTHING, ""},
    [EVENT_PULLED] = {"A ", NAMES_ITEM, " pulls you"},
    [EVENT_PICKED_UP] = {"Picked up ", NAMES_ITEM, ""},
    [EVENT_USED] = {"Used ", NAMES_ITEM, ""},
    [EVENT_KILLED] = {"Defeated ", NAMES_CREATURE, ""},
    [EVENT_BLASTED] = {"The blast kills ", NAMES_CREATURE, ""},
    [EVENT_ATTACKED] = {"Hit by ", NAMES_CREATURE, ""},
    [EVENT_REVEALED] = {"Your eyes open to all that is around", NAMES_NOTHING, ""},
    [EVENT_PERSON_BUMPED] = {"A person is in the way", NAMES_NOTHING, ""},
    [EVENT_COMPANION_JOINED] = {"A companion joins you", NAMES_NOTHING, ""},
    [EVENT_COMPANION_LEFT] = {"Your companion leaves", NAMES_NOTHING, ""},
    [EVENT_SIGNPOST_READ] = {"You read the signpost", NAMES_NOTHING, ""},
    [EVENT_STARTED] = {"A new game begins", NAMES_NOTHING, ""},
};

static void tell_move(FILE *out, point_t from, point_t to) {
    for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (point_equal(point_step(from, direction), to)) {
            const char *word = direction_words[direction];
            (void)fprintf(out, "%c%s. ", toupper(word[0]), word + 1);
        }
    }
}

static void tell_event(FILE *out, const event_t *event, const heard_t *heard) {
    const phrase_t *phrase = &phrases[event->kind];
    if (event->kind == EVENT_MOVED) {
        tell_move(out, heard->player.at, event->at);
    } else if (phrase->before) {
        const char *name = phrase->names == NAMES_ITEM ? item_words[event->item] : "";
        name = phrase->names == NAMES_CREATURE ? creature_words[event->creature] : name;
        (void)fprintf(out, "%s%s%s. ", phrase->before, name, phrase->after);
    }
}

static void tell_change(FILE *out, const char *name, int32_t before, int32_t now) {
    if (before != now) {
        (void)fprintf(out, "%s %d. ", name, (int)now);
    }
}

static void tell_step(survey_t *survey, heard_t *heard) {
    const sim_t *sim = survey->sim;
    const player_t *now = &sim->player;
    FILE *out = survey->out;
    for (int32_t i = 0; i < sim->event_count; i++) {
        tell_event(out, &sim->events[i], heard);
        heard->vantage.radius *= sim->events[i].kind != EVENT_STARTED;
    }
    tell_change(out, "Will", heard->player.will, now->will);
    tell_change(out, "Anxieties", heard->player.anxiety_counter, now->anxiety_counter);
    tell_change(out, "Stun", heard->player.stun, now->stun);
    tell_change(out, "Panic", heard->player.panic, now->panic);
    tell_change(out, "Food", heard->player.food, now->food);
    (void)fprintf(out, "%s %d.", mind_words[now->mind_state], (int)mind_in_points(now->mind));
}

static void tell_game(const app_t *app, survey_t *survey, heard_t *heard) {
    const sim_t *sim = survey->sim;
    uint32_t step = app_step(app);
    if (heard->begun && step == heard->step) {
        return;
    }
    if (heard->begun && step == heard->step + 1 && sim->event_count > 0) {
        tell_step(survey, heard);
    } else { // a start, a load or a jump in a replay
        heard->vantage.radius = 0;
        survey_status(survey);
    }
    if (sim->ending == ENDING_NONE) {
        survey_glance(survey, heard->vantage);
    }
    (void)fputc('\n', survey->out);
    heard->step = step;
    heard->player = sim->player;
    heard->vantage = (vantage_t){sim->player.at, sim_sight_radius(sim)};
}

static void tell_row(FILE *out, const dialog_row_t *row) {
    if (row->label[0]) {
        (void)fprintf(out, "%s: ", row->label);
    }
    if (row->text[0]) {
        (void)fprintf(out, "%s\n", row->text);
    }
}

static bool same_words(const dialog_t *a, const dialog_t *b) {
    return strcmp(a->title, b->title) == 0 && strcmp(a->rows[0].text, b->rows[0].text) == 0;
}

static void tell_dialog(const app_t *app, FILE *out, heard_t *heard) {
    dialog_t dialog;
    bool was_open = heard->in_dialog;
    heard->in_dialog = app_dialog(app, &dialog);
    if (!heard->in_dialog) {
        if (was_open) {
            (void)fputs("Back in the forest.\n", out);
        }
        return;
    }
    if (!was_open || !same_words(&dialog, &heard->dialog)) {
        (void)fprintf(out, "%s\n", dialog.title);
        for (int i = 0; i < dialog.row_count; i++) {
            tell_row(out, &dialog.rows[i]);
        }
        if (app->in_help && app->help_page == 0 && !app->viewer) {
            (void)fprintf(out, "%s\n", reader_keys);
        }
        (void)fprintf(out, "%s\n", dialog.footer);
    } else if (dialog.chosen_row != heard->dialog.chosen_row) {
        tell_row(out, &dialog.rows[dialog.chosen_row]);
    }
    heard->dialog = dialog;
}

// Tells `text` unless it is what was `told` last, and remembers it there.
static void tell_once(FILE *out, const char *text, char *told, size_t size) {
    if (text[0] && strcmp(text, told) != 0) {
        (void)fprintf(out, "%s\n", text);
    }
    (void)snprintf(told, size, "%s", text);
}

void tell_news(const app_t *app, survey_t *survey, heard_t *heard) {
    FILE *out = survey->out;
    if (!heard->begun && app->viewer) {
        (void)fputs("comedown: a replay. Right steps, Space plays, ? is help, Q quits.\n", out);
    } else if (!heard->begun) {
        (void)fprintf(out,
                      "comedown. Move with the arrows or h j k l y u b n; e eats. %s ? is "
                      "help, Esc the menu, Q quits.\n",
                      reader_keys);
    }
    if (app_step(app) != heard->step) {
        heard->in_dialog = false;
        heard->notice[0] = '\0';
    }
    tell_game(app, survey, heard);
    heard->begun = true;
    tell_once(out, app->notice, heard->notice, sizeof heard->notice);
    if (app->viewer && !viewer_playing(app->viewer)) {
        char status[VIEWER_STATUS_MAX];
        viewer_status(app->viewer, status);
        tell_once(out, status, heard->viewer_status, sizeof heard->viewer_status);
    }
    tell_dialog(app, out, heard);
}
