// The handlers of requests. One that returns false has filled in `error` and changed nothing.
#ifndef DT_OPS_H
#define DT_OPS_H

#include "request.h"
#include "session.h"

typedef bool dt_op_fn(dt_session_t *session, const cJSON *request, int lane, dt_error_t *error);

dt_op_fn dt_op_key, dt_op_play, dt_op_rollback;

typedef enum {
    DT_CAN_ALWAYS,
    DT_CAN_SCREEN,
    DT_CAN_RESET,
    DT_CAN_TIMING,
    DT_CAN_WINDOW,
    DT_CAN_VIEW,
    DT_CAN_CHECKPOINT,
    DT_CAN_DUMP,
    DT_CAN_TRACE,
    DT_CAN_SAVE,
    DT_CAN_LOAD,
    DT_CAN_MARKS,
    DT_CAN_SCRIPT,
    DT_CAN_LANES,
    DT_CAN_TICKS,
    DT_CAN_PIXELS,
    DT_CAN_SNAPSHOT,
    DT_CAN_ROLLBACK,
    DT_CAN_SEAT,
    DT_CAN_FEATURES,
    DT_CAN_FOCUS,
    DT_CAPABILITY_COUNT
} dt_capability_t;

bool dt_check_capability(const dt_session_t *session, dt_capability_t capability,
                         dt_error_t *error);

#endif
