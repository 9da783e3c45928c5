#include "rollback.h"

enum {
    MAX_EFFECT_BYTES = 8 << 20
};

static dt_rollback_t *listener;

void dt_effect(const char *name, int64_t id) {
    if (!listener || listener->effects.size > MAX_EFFECT_BYTES)
        return;
    dt_buffer_t *out = &listener->effects;
    dt_put_comma(out);
    dt_put(out, "{\"name\":");
    dt_put_string(out, name ? name : "");
    dt_put(out, ",\"id\":\"");
    dt_put_int(out, id);
    dt_put(out, "\",\"tick\":");
    dt_put_int(out, listener->tick);
    dt_put(out, ",\"pass\":");
    dt_put_int(out, listener->pass);
    dt_put(out, "}");
}

void dt_put_effects(dt_buffer_t *out, dt_rollback_t *rollback) {
    listener = rollback;
    dt_put(out, "[");
    dt_put_buffer(out, &rollback->effects);
    dt_put(out, "]");
    dt_buffer_clear(&rollback->effects);
}

bool dt_rollback_begin(dt_rollback_t *rollback, const dt_server_desc_t *desc,
                       const dt_controls_t *controls, dt_error_t *error) {
    int checksum = 0; // the fields say more
    if (!dt_controls_copy(&rollback->snapshot.controls, controls))
        return dt_fail(error, "out of memory");
    if (!desc->save_game_state(&rollback->snapshot.bytes, &rollback->snapshot.size, &checksum,
                               (int)rollback->tick))
        return dt_fail(error, "the game's save_game_state failed");
    rollback->snapshot.tick = rollback->tick;
    rollback->predicting = true;
    listener = rollback;
    return true;
}

static void drop_snapshot(dt_rollback_t *rollback, const dt_server_desc_t *desc) {
    if (rollback->predicting && desc->free_buffer)
        desc->free_buffer(rollback->snapshot.bytes);
    rollback->predicting = false;
}

bool dt_rollback_end(dt_rollback_t *rollback, const dt_server_desc_t *desc, dt_controls_t *controls,
                     bool restores, dt_error_t *error) {
    bool loaded =
        !restores || desc->load_game_state(rollback->snapshot.bytes, rollback->snapshot.size);
    drop_snapshot(rollback, desc);
    rollback->tick = rollback->snapshot.tick;
    rollback->pass++;
    if (!dt_controls_copy(controls, &rollback->snapshot.controls))
        return dt_fail(error, "out of memory");
    return loaded || dt_fail(error, "the game's load_game_state failed");
}

bool dt_rollback_count_tick(dt_rollback_t *rollback) {
    bool again = rollback->tick++ < rollback->furthest;
    rollback->furthest += !again;
    return again;
}

void dt_rollback_restart(dt_rollback_t *rollback) {
    rollback->tick = rollback->furthest = 0;
    dt_buffer_clear(&rollback->effects);
}

void dt_rollback_free(dt_rollback_t *rollback, const dt_server_desc_t *desc) {
    if (listener == rollback)
        listener = NULL;
    drop_snapshot(rollback, desc);
    dt_controls_free(&rollback->snapshot.controls);
    dt_buffer_free(&rollback->effects);
}
