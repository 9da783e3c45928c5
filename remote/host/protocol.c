#include "protocol.h"

#include "search/features.h"

#include <fields.h>
#include <string.h>

static display_t display_of(void *context) {
    return ((host_t *)context)->display;
}

void list_game(void *context, dt_fields_t *fields) {
    host_t *host = context;
    display_t display = host->display;
    if (display.ops->scene)
        dt_scene(fields, display.ops->scene(display.self));
    if (host->options->is_lazy && !dt_is_dump(fields)) {
        state_list_clock(host->state, host->game, fields);
        display.ops->list(display.self, fields);
    } else if (!state_list(host->state, host->game, fields))
        display.ops->list(display.self, fields);
}

void list_step_and_game(void *context, dt_fields_t *fields) {
    const host_t *host = context;
    if (host->step >= 0)
        dt_step(fields, host->step);
    list_game(context, fields);
}

static void draw(void *context, dt_screen_t *screen) {
    display_t display = display_of(context);
    display.ops->frame(display.self, screen);
}

static void read_marks(void *context, int *values) {
    display_t display = display_of(context);
    display.ops->read_marks(display.self, values);
}

static bool resize(void *context, const dt_window_t *wanted, dt_error_t *error) {
    (void)error;
    display_t display = display_of(context);
    display.ops->resize(display.self, wanted->width, wanted->height);
    return true;
}

static bool set_focus(void *context, dt_focus_t focus, dt_error_t *error) {
    (void)error;
    display_t display = display_of(context);
    display.ops->set_focus(display.self, focus);
    return true;
}

static bool snapshot(void *context, int slot, dt_error_t *error) {
    host_t *host = context;
    if (!game_snapshot(host->game, slot, error))
        return false;
    g_clear_pointer(&host->saved_displays[slot], g_bytes_unref);
    host->saved_displays[slot] = host->display.ops->save(host->display.self);
    return true;
}

static bool restore(void *context, int slot, dt_error_t *error) {
    host_t *host = context;
    if (!game_restore(host->game, slot, error))
        return false;
    host->display.ops->restore(host->display.self, host->saved_displays[slot]);
    return true;
}

dt_server_t *open_server(host_t *host) {
    const display_ops_t *display = host->display.ops;
    dt_server_desc_t desc = {.name = basename(host->options->command[0]),
                             .stop = host->stop,
                             .game = host,
                             .draw = draw,
                             .fields = list_step_and_game,
                             .timing = true,
                             .players = display->stepping->players,
                             .pixels = display->has_pixels};
    if (display->read_marks) {
        desc.marks = display->marks;
        desc.mark_count = display->mark_count;
        desc.read_marks = read_marks;
    }
    if (display->can_resize && display->can_resize(host->display.self))
        desc.window = resize;
    if (display->set_focus)
        desc.focus = set_focus;
    if (display->save) {
        desc.snapshot = snapshot;
        desc.restore = restore;
        desc.snapshots = SLOT_COUNT;
    }
    dt_error_t error;
    dt_server_t *server = dt_server_new(&desc, &error);
    if (!server)
        give_up("%s", error.message);
    offer_features(server, host);
    return server;
}
