// One walk over a game's fields yields either its checkpoint or its dump.
#ifndef DT_FIELDS_H
#define DT_FIELDS_H

#include "buffer.h"
#include "doubletake.h"

// Sets `*step` if the game names one. `step` may be NULL.
bool dt_put_checkpoint(dt_buffer_t *out, dt_fields_fn *list_fields, void *game, int64_t *step,
                       dt_error_t *error);
bool dt_put_dump(dt_buffer_t *out, dt_fields_fn *list_fields, void *game, dt_error_t *error);
bool dt_is_dump(const dt_fields_t *fields); // and not a checkpoint

#endif
