// Tells the harness's shim, if that is preloaded, that a step begins: it fills the stack then.
#ifndef DT_STEP_H
#define DT_STEP_H

__attribute__((weak, visibility("default"))) int doubletake_shim_step(int result);

// Returns `result`, so that it can be a tail call, and leave no frame of ours unfilled.
static inline int dt_begin_step(int result) {
    return doubletake_shim_step ? doubletake_shim_step(result) : result;
}

#endif
