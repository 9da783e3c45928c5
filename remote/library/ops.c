#include "ops.h"

#include "keys.h"
#include "pixels.h"
#include "step.h"

#include <stdlib.h>

enum {
    PROTOCOL_VERSION = 1
};

static const char *const capability_names[DT_CAPABILITY_COUNT] = {
    [DT_CAN_SCREEN] = "screen",     [DT_CAN_RESET] = "reset",
    [DT_CAN_TIMING] = "timing",     [DT_CAN_WINDOW] = "window",
    [DT_CAN_VIEW] = "view",         [DT_CAN_CHECKPOINT] = "checkpoint",
    [DT_CAN_DUMP] = "dump",         [DT_CAN_TRACE] = "trace",
    [DT_CAN_SAVE] = "save",         [DT_CAN_LOAD] = "load",
    [DT_CAN_MARKS] = "marks",       [DT_CAN_SCRIPT] = "script",
    [DT_CAN_LANES] = "lanes",       [DT_CAN_TICKS] = "ticks",
    [DT_CAN_PIXELS] = "pixels",     [DT_CAN_SNAPSHOT] = "snapshot",
    [DT_CAN_ROLLBACK] = "rollback", [DT_CAN_SEAT] = "seat",
    [DT_CAN_FEATURES] = "features", [DT_CAN_FOCUS] = "focus",
};

static bool can(const dt_session_t *session, dt_capability_t capability) {
    const dt_server_desc_t *desc = &session->desc;
    const bool offered[DT_CAPABILITY_COUNT] = {
        [DT_CAN_ALWAYS] = true,
        [DT_CAN_SCREEN] = desc->draw || session->shown,
        [DT_CAN_RESET] = desc->reset != NULL,
        [DT_CAN_TIMING] = desc->timing,
        [DT_CAN_WINDOW] = desc->window != NULL,
        [DT_CAN_VIEW] = desc->view != NULL,
        [DT_CAN_CHECKPOINT] = desc->checkpoint || desc->fields,
        [DT_CAN_DUMP] = desc->dump || desc->fields,
        [DT_CAN_TRACE] = desc->trace || desc->start_trace,
        [DT_CAN_SAVE] = desc->save != NULL,
        [DT_CAN_LOAD] = desc->load != NULL,
        [DT_CAN_MARKS] = desc->mark_count > 0,
        [DT_CAN_SCRIPT] = true,
        [DT_CAN_LANES] = desc->lanes > 1,
        [DT_CAN_TICKS] = desc->players > 0,
        [DT_CAN_PIXELS] = desc->pixels,
        [DT_CAN_SNAPSHOT] = desc->snapshots > 0,
        [DT_CAN_ROLLBACK] = desc->save_game_state != NULL,
        [DT_CAN_SEAT] = desc->seat != NULL,
        [DT_CAN_FEATURES] = session->features.report != NULL,
        [DT_CAN_FOCUS] = desc->focus != NULL,
    };
    return offered[capability];
}

bool dt_check_capability(const dt_session_t *session, dt_capability_t capability,
                         dt_error_t *error) {
    return can(session, capability) ||
           dt_fail(error, "%s lacks the capability '%s'; hello lists those it has",
                   session->desc.name, capability_names[capability]);
}

static void describe_mark(dt_buffer_t *out, const dt_mark_t *mark) {
    dt_put_comma(out);
    dt_put(out, "{\"name\":");
    dt_put_string(out, mark->name);
    dt_put(out, ",\"count\":");
    dt_put_int(out, mark->count);
    if (mark->climbs)
        dt_put(out, ",\"climbs\":true");
    if (mark->labels) {
        dt_put(out, ",\"labels\":[");
        for (int i = 0; i < mark->count; i++) {
            dt_put_comma(out);
            dt_put_string(out, mark->labels[i] ? mark->labels[i] : "");
        }
        dt_put(out, "]");
    }
    dt_put(out, "}");
}

static bool op_hello(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request, (void)lane, (void)error;
    dt_buffer_t *out = &session->reply;
    dt_put(out, "{\"protocol\":");
    dt_put_int(out, PROTOCOL_VERSION);
    dt_put(out, ",\"game\":");
    dt_put_string(out, session->desc.name);
    dt_put(out, ",\"capabilities\":[");
    for (dt_capability_t each = DT_CAN_SCREEN; each < DT_CAPABILITY_COUNT; each++) {
        if (can(session, each)) {
            dt_put_comma(out);
            dt_put_string(out, capability_names[each]);
        }
    }
    dt_put(out, "],\"watch\":true,\"lanes\":");
    dt_put_int(out, session->desc.lanes);
    if (can(session, DT_CAN_TICKS)) {
        dt_put(out, ",\"players\":");
        dt_put_int(out, session->desc.players);
    }
    if (can(session, DT_CAN_SNAPSHOT)) {
        dt_put(out, ",\"snapshots\":");
        dt_put_int(out, session->desc.snapshots);
        if (session->desc.shared_snapshots)
            dt_put(out, ",\"shared_snapshots\":true");
    }
    if (can(session, DT_CAN_SEAT)) {
        dt_put(out, ",\"seats\":");
        dt_put_int(out, session->desc.seats);
    }
    if (can(session, DT_CAN_MARKS)) {
        dt_put(out, ",\"marks\":[");
        for (int i = 0; i < session->desc.mark_count; i++)
            describe_mark(out, &session->desc.marks[i]);
        dt_put(out, "]");
    }
    dt_put(out, "}");
    return true;
}

static bool op_screen(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request, (void)error;
    dt_put_lane_screen(&session->reply, session, lane, DT_AS_COLOURED);
    return true;
}

static bool op_pixels(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request, (void)error;
    dt_screen_t screen = dt_lane_screen(session, lane);
    dt_put_pixels(&session->reply, &screen);
    return true;
}

static void install_trace_hook(dt_session_t *session, int lane) {
    if (session->lanes[lane].trace.on && session->desc.start_trace)
        session->desc.start_trace(dt_enter_lane(session, lane));
}

// After a callback has changed a game without a key.
static bool acknowledge_change(dt_session_t *session, int lane) {
    session->shown_is_outdated |= lane == 0;
    dt_put(&session->reply, "{}");
    return true;
}

// After a callback has put another game in the place of a lane's.
static bool acknowledge_new_game(dt_session_t *session, int lane) {
    dt_rollback_restart(&session->rollback);
    install_trace_hook(session, lane);
    return acknowledge_change(session, lane);
}

static bool op_reset(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    dt_reset_t reset = {.lane = lane};
    const char *seed = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(request, "seed"));
    if (!seed || !dt_parse_decimal(seed, strlen(seed), UINT64_MAX, &reset.seed))
        return dt_fail(error, "'seed' must be a decimal string, \"0\" to \"18446744073709551615\"");
    if (!dt_get_text(request, "record", &reset.record, error))
        return false;

    dt_lane_t *target = &session->lanes[lane];
    void *game = dt_enter_lane(session, lane);
    dt_begin_step(0);
    if (!target->open) {
        target->game = session->desc.open_lane(session->desc.game, &reset, error);
        target->open = target->game != NULL;
        if (!target->open)
            return false;
    } else if (!session->desc.reset(game, &reset, error)) {
        return false;
    }
    target->marks_reported = false;
    dt_controls_free(&target->controls);
    return acknowledge_new_game(session, lane);
}

static bool op_window(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    dt_window_t window = {0};
    bool draw = false;
    if (!dt_get_int(request, "width", 1, DT_MAX_WINDOW, &window.width, error) ||
        !dt_get_int(request, "height", 1, DT_MAX_WINDOW, &window.height, error) ||
        !dt_get_bool(request, "draw", &draw, error))
        return false;
    window.draw = cJSON_HasObjectItem(request, "draw") ? draw : -1;
    return session->desc.window(dt_enter_lane(session, lane), &window, error) &&
           acknowledge_change(session, lane);
}

static bool op_focus(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    static const char *const names[] = {
        [DT_FOCUSED] = "focused", [DT_UNFOCUSED] = "unfocused", [DT_MINIMISED] = "minimised"};
    const char *name = "";
    if (!dt_require(request, "window", error) || !dt_get_text(request, "window", &name, error))
        return false;
    for (dt_focus_t focus = DT_FOCUSED; focus <= DT_MINIMISED; focus++)
        if (strcmp(names[focus], name) == 0)
            return session->desc.focus(dt_enter_lane(session, lane), focus, error) &&
                   acknowledge_change(session, lane);
    return dt_fail(error, "'window' must be focused, unfocused or minimised");
}

static bool op_view(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    int radius = 1;
    if (!dt_get_int(request, "radius", 0, DT_MAX_RADIUS, &radius, error))
        return false;
    dt_put(&session->reply, "{\"view\":");
    dt_put_lane_view(&session->reply, session, lane, radius);
    dt_put(&session->reply, "}");
    return true;
}

static bool op_checkpoint(dt_session_t *session, const cJSON *request, int lane,
                          dt_error_t *error) {
    (void)request;
    return dt_put_lane_checkpoint(&session->reply, session, lane, error);
}

static bool op_dump(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request;
    dt_put(&session->reply, "{\"state\":");
    bool dumped = dt_put_lane_dump(&session->reply, session, lane, error);
    dt_put(&session->reply, "}");
    return dumped;
}

static bool op_trace(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request, (void)error;
    dt_trace_t *trace = &session->lanes[lane].trace;
    dt_put(&session->reply, "{\"draws\":");
    dt_put_draws(&session->reply, trace);
    dt_put(&session->reply, "}");
    if (!trace->on) {
        trace->on = true;
        install_trace_hook(session, lane);
    }
    return true;
}

static bool get_path(const cJSON *request, const char **path, dt_error_t *error) {
    return dt_require(request, "path", error) && dt_get_text(request, "path", path, error);
}

static bool op_save(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    const char *path = NULL;
    if (!get_path(request, &path, error) ||
        !session->desc.save(dt_enter_lane(session, lane), path, error))
        return false;
    dt_put(&session->reply, "{}");
    return true;
}

static bool op_load(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    const char *path = NULL;
    if (!get_path(request, &path, error) ||
        !session->desc.load(dt_enter_lane(session, lane), path, error))
        return false;
    return acknowledge_new_game(session, lane);
}

static bool get_slot(const dt_session_t *session, const cJSON *request, int *slot,
                     dt_error_t *error) {
    return dt_require(request, "slot", error) &&
           dt_get_int(request, "slot", 0, session->desc.snapshots - 1, slot, error);
}

// The lane that knows which of this one's slots are filled, and with what controls.
static dt_lane_t *owner_of_slots(dt_session_t *session, int lane) {
    return &session->lanes[session->desc.shared_snapshots ? 0 : lane];
}

static bool op_snapshot(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    int slot = 0;
    dt_lane_t *own = owner_of_slots(session, lane);
    if (!own->saved_controls)
        own->saved_controls = calloc((size_t)session->desc.snapshots, sizeof *own->saved_controls);
    if (!own->saved_controls)
        return dt_fail(error, "out of memory");
    if (!get_slot(session, request, &slot, error) ||
        !session->desc.snapshot(dt_enter_lane(session, lane), slot, error))
        return false;
    if (!dt_controls_copy(&own->saved_controls[slot], &session->lanes[lane].controls))
        return dt_fail(error, "out of memory");
    own->filled_slots[slot / 64] |= UINT64_C(1) << slot % 64;
    dt_put(&session->reply, "{}");
    return true;
}

static bool op_restore(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    int slot = 0;
    if (!get_slot(session, request, &slot, error))
        return false;
    const dt_lane_t *own = owner_of_slots(session, lane);
    if (!(own->filled_slots[slot / 64] >> slot % 64 & 1))
        return dt_fail(error, "slot %d is empty; take a snapshot there first", slot);
    if (!session->desc.restore(dt_enter_lane(session, lane), slot, error))
        return false;
    if (!dt_controls_copy(&session->lanes[lane].controls, &own->saved_controls[slot]))
        return dt_fail(error, "out of memory");
    return acknowledge_new_game(session, lane);
}

static bool op_features(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)lane;
    if (!session->features.configure(session->features.self, request, error))
        return false;
    dt_put(&session->reply, "{}");
    return true;
}

static bool op_effects(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request, (void)lane, (void)error;
    dt_put(&session->reply, "{\"effects\":");
    dt_put_effects(&session->reply, &session->rollback);
    dt_put(&session->reply, "}");
    return true;
}

static bool op_seat(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    int player = 0;
    return dt_require(request, "player", error) &&
           dt_get_int(request, "player", 0, session->desc.seats - 1, &player, error) &&
           session->desc.seat(dt_enter_lane(session, lane), player, error) &&
           acknowledge_change(session, lane);
}

static bool op_marks(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error) {
    (void)request, (void)error;
    int values[DT_MAX_MARKS];
    dt_read_lane_marks(session, lane, values);
    dt_put(&session->reply, "{\"marks\":");
    dt_put_marks(&session->reply, session, values);
    dt_put(&session->reply, "}");
    return true;
}

typedef struct {
    const char *name;
    dt_op_fn *handle;
    const char *fields;
    dt_capability_t needs;
    bool takes_closed_lane;
} op_t;

static const op_t plain_key = {NULL, dt_op_key, "code alt ctrl shift frames ms", DT_CAN_ALWAYS,
                               false};

static const op_t ops[] = {
    {"play", dt_op_play, "op lane keys view screens watch marks", DT_CAN_SCRIPT, true},
    {"hello", op_hello, "op lane", DT_CAN_ALWAYS, true},
    {"screen", op_screen, "op lane", DT_CAN_SCREEN, false},
    {"pixels", op_pixels, "op lane", DT_CAN_PIXELS, false},
    {"reset", op_reset, "op lane seed record", DT_CAN_RESET, true},
    {"window", op_window, "op lane width height draw", DT_CAN_WINDOW, false},
    {"focus", op_focus, "op lane window", DT_CAN_FOCUS, false},
    {"view", op_view, "op lane radius", DT_CAN_VIEW, false},
    {"checkpoint", op_checkpoint, "op lane", DT_CAN_CHECKPOINT, false},
    {"dump", op_dump, "op lane", DT_CAN_DUMP, false},
    {"trace", op_trace, "op lane", DT_CAN_TRACE, false},
    {"save", op_save, "op lane path", DT_CAN_SAVE, false},
    {"load", op_load, "op lane path", DT_CAN_LOAD, false},
    {"snapshot", op_snapshot, "op lane slot", DT_CAN_SNAPSHOT, false},
    {"restore", op_restore, "op lane slot", DT_CAN_SNAPSHOT, false},
    {"rollback", dt_op_rollback, "op lane keys restore", DT_CAN_ROLLBACK, false},
    {"effects", op_effects, "op lane", DT_CAN_ROLLBACK, false},
    {"seat", op_seat, "op lane player", DT_CAN_SEAT, false},
    {"marks", op_marks, "op lane", DT_CAN_MARKS, false},
    {"features", op_features, "op lane fields arrays variables objects ends mute", DT_CAN_FEATURES,
     false},
};

static const op_t *find_op(const cJSON *request, dt_error_t *error) {
    const char *name = NULL;
    if (!dt_get_text(request, "op", &name, error))
        return NULL;
    if (!name)
        return &plain_key;
    for (size_t i = 0; i < sizeof ops / sizeof *ops; i++)
        if (strcmp(ops[i].name, name) == 0)
            return &ops[i];
    dt_fail(error, "unknown op '%.60s'; hello lists what this game offers", name);
    return NULL;
}

static bool dispatch(dt_session_t *session, const cJSON *request, dt_error_t *error) {
    const op_t *op = find_op(request, error);
    int lane = 0;
    return op && dt_check_capability(session, op->needs, error) &&
           dt_check_fields(request, op->fields, error) &&
           dt_get_int(request, "lane", 0, session->desc.lanes - 1, &lane, error) &&
           (op->takes_closed_lane || dt_check_lane_open(session, lane, error)) &&
           op->handle(session, request, lane, error);
}

void dt_session_handle(dt_session_t *session, const char *bytes, size_t size) {
    dt_error_t error = {"the game refused the request"}; // for a callback that does not say why
    dt_buffer_clear(&session->reply);
    cJSON *request = dt_parse_request(bytes, size, &error);
    if (!request || !dispatch(session, request, &error))
        dt_session_refuse(session, error.message);
    cJSON_Delete(request);
}
