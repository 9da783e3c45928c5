// Tells the shim where the steps of a ported game begin. Such a game has no host.
#include "../base/macros.h"
#include "../vary/restart.h"
#include "../vary/stack.h"

// libdoubletake calls this, if it finds it, as it returns to the game with an input.
EXPORT int doubletake_shim_step(int result) {
    restart_variations();
    return fill_stack(result);
}
