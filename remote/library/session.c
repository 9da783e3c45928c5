#include "session.h"

#include "fields.h"
#include "pixels.h"

#include <stdlib.h>

static bool check_desc(const dt_server_desc_t *desc, dt_error_t *error) {
    if (desc->lanes < 0 || desc->lanes > DT_MAX_LANES)
        return dt_fail(error, "lanes is %d; a game may have up to %d", desc->lanes, DT_MAX_LANES);
    if (desc->lanes > 1 && !(desc->reset && desc->open_lane))
        return dt_fail(error, "a game with lanes needs the callbacks reset and open_lane");
    if (desc->players < 0 || desc->players > DT_MAX_PLAYERS)
        return dt_fail(error, "players is %d; a game may have up to %d", desc->players,
                       DT_MAX_PLAYERS);
    if (desc->snapshots < 0 || desc->snapshots > DT_MAX_SNAPSHOTS)
        return dt_fail(error, "snapshots is %d; a game may have up to %d", desc->snapshots,
                       DT_MAX_SNAPSHOTS);
    if (desc->shared_snapshots > DT_MAX_SNAPSHOTS || (desc->shared_snapshots && desc->snapshots))
        return dt_fail(error, "give up to %d shared_snapshots, in place of snapshots",
                       DT_MAX_SNAPSHOTS);
    bool has_slots = desc->snapshots > 0 || desc->shared_snapshots > 0;
    if (has_slots != (desc->snapshot != NULL) || has_slots != (desc->restore != NULL))
        return dt_fail(error, "give all of snapshots, snapshot and restore, or none");
    if (!desc->save_game_state != !desc->load_game_state)
        return dt_fail(error, "give both of save_game_state and load_game_state, or neither");
    if (desc->save_game_state && desc->lanes > 1)
        return dt_fail(error,
                       "save_game_state cannot tell lanes apart; leave out one or the other");
    int seats = desc->seats ? desc->seats : desc->players;
    if (desc->seat ? seats < 2 || seats > DT_MAX_PLAYERS : desc->seats != 0)
        return dt_fail(error, "give the callback seat with 2 to %d seats or players, or no seats",
                       DT_MAX_PLAYERS);
    if (desc->mark_count < 0 || desc->mark_count > DT_MAX_MARKS)
        return dt_fail(error, "mark_count is %d; a game may have up to %d", desc->mark_count,
                       DT_MAX_MARKS);
    bool has_marks = desc->mark_count > 0;
    if (has_marks != (desc->marks != NULL) || has_marks != (desc->read_marks != NULL))
        return dt_fail(error, "give all of marks, mark_count and read_marks, or none");
    for (int i = 0; i < desc->mark_count; i++)
        if (!desc->marks[i].name || desc->marks[i].count < 1)
            return dt_fail(error, "mark %d needs a name, and a count of at least 1", i);
    return true;
}

bool dt_session_open(dt_session_t *session, const dt_server_desc_t *desc, dt_error_t *error) {
    *session = (dt_session_t){.desc = *desc};
    if (!check_desc(desc, error))
        return false;
    if (!desc->name)
        session->desc.name = "game";
    if (!desc->lanes)
        session->desc.lanes = 1;
    if (desc->shared_snapshots)
        session->desc.snapshots = (int)desc->shared_snapshots;
    if (!desc->seats)
        session->desc.seats = desc->players;
    size_t side = 2 * DT_MAX_RADIUS + 1;
    session->view = malloc(side * side * sizeof *session->view);
    session->lanes = calloc((size_t)session->desc.lanes, sizeof *session->lanes);
    if (!session->view || !session->lanes)
        return dt_fail(error, "out of memory");
    session->lanes[0].open = true;
    session->lanes[0].game = desc->game;
    return true;
}

void dt_session_close_lanes(dt_session_t *session) {
    for (int i = 1; session->lanes && i < session->desc.lanes; i++) {
        if (session->lanes[i].open && session->desc.close_lane)
            session->desc.close_lane(dt_enter_lane(session, i));
        session->lanes[i].open = false;
    }
}

void dt_session_close(dt_session_t *session) {
    dt_session_close_lanes(session);
    for (int i = 0; session->lanes && i < session->desc.lanes; i++) {
        dt_trace_free(&session->lanes[i].trace);
        dt_controls_free(&session->lanes[i].controls);
        dt_controls_t *saved = session->lanes[i].saved_controls;
        for (int slot = 0; saved && slot < session->desc.snapshots; slot++)
            dt_controls_free(&saved[slot]);
        free(saved);
    }
    dt_rollback_free(&session->rollback, &session->desc);
    free(session->lanes);
    free(session->view);
    dt_buffer_free(&session->play.words);
    dt_buffer_free(&session->play.views);
    dt_buffer_free(&session->play.screens);
    dt_buffer_free(&session->play.checkpoints);
    dt_buffer_free(&session->play.frames);
    dt_buffer_free(&session->play.marks);
    dt_buffer_free(&session->play.features);
    dt_buffer_free(&session->reply);
}

void dt_session_refuse(dt_session_t *session, const char *cause) {
    session->play.running = false;
    dt_buffer_clear(&session->reply);
    dt_put(&session->reply, "{\"error\":");
    dt_put_string(&session->reply, cause);
    dt_put(&session->reply, "}");
}

bool dt_check_lane_open(const dt_session_t *session, int lane, dt_error_t *error) {
    return session->lanes[lane].open ||
           dt_fail(error, "lane %d is not open; send it a reset first", lane);
}

dt_screen_t dt_lane_screen(dt_session_t *session, int lane) {
    dt_screen_t screen = {0};
    if (lane == 0 && session->shown)
        screen = *session->shown;
    else if (session->desc.draw)
        session->desc.draw(dt_enter_lane(session, lane), &screen);
    return screen;
}

void dt_put_lane_screen(dt_buffer_t *out, dt_session_t *session, int lane, dt_screen_form_t form) {
    dt_screen_t screen = dt_lane_screen(session, lane);
    if (screen.pixels)
        dt_put_coarse_screen(out, &screen, form);
    else
        dt_put_screen(out, &screen, form);
}

void dt_put_lane_view(dt_buffer_t *out, dt_session_t *session, int lane, int radius) {
    size_t side = 2 * (size_t)radius + 1;
    memset(session->view, 0, side * side * sizeof *session->view);
    bool in_play = session->desc.view(dt_enter_lane(session, lane), radius, session->view);
    dt_put_glyphs(out, session->view, in_play ? side * side : 0);
}

static bool put_own_json(dt_buffer_t *out, const char *json, const char *what, dt_error_t *error) {
    if (!json)
        return dt_fail(error, "the game could not make its %s", what);
    dt_put(out, json);
    return true;
}

bool dt_put_lane_checkpoint(dt_buffer_t *out, dt_session_t *session, int lane, dt_error_t *error) {
    void *game = dt_enter_lane(session, lane);
    if (session->desc.checkpoint)
        return put_own_json(out, session->desc.checkpoint(game), "checkpoint", error);
    return dt_put_checkpoint(out, session->desc.fields, game, NULL, error);
}

bool dt_put_lane_dump(dt_buffer_t *out, dt_session_t *session, int lane, dt_error_t *error) {
    void *game = dt_enter_lane(session, lane);
    if (session->desc.dump)
        return put_own_json(out, session->desc.dump(game), "dump", error);
    return dt_put_dump(out, session->desc.fields, game, error);
}

void dt_read_lane_marks(dt_session_t *session, int lane, int *values) {
    const dt_server_desc_t *desc = &session->desc;
    memset(values, 0, (size_t)desc->mark_count * sizeof *values);
    desc->read_marks(dt_enter_lane(session, lane), values);
    for (int i = 0; i < desc->mark_count; i++) {
        if (values[i] < 0)
            values[i] = 0;
        if (values[i] >= desc->marks[i].count)
            values[i] = desc->marks[i].count - 1;
    }
}

void dt_put_marks(dt_buffer_t *out, const dt_session_t *session, const int *values) {
    dt_put(out, "[");
    for (int i = 0; i < session->desc.mark_count; i++) {
        dt_put_comma(out);
        dt_put_int(out, values[i]);
    }
    dt_put(out, "]");
}
