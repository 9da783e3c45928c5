#include "settings.h"

#include "../base/environment.h"
#include "../channel.h"

#include <stdlib.h>
#include <unistd.h>

// Read at the first call, which other libraries make before our constructor has run.
const settings_t *settings(void) {
    static settings_t values;
    static bool known;
    if (!known && environ) {
        values = (settings_t){.hosted = getenv(ENV_CHANNEL) != NULL,
                              .channel = (int)number_in(ENV_CHANNEL, 0),
                              .seed = number_in(ENV_SEED, 0),
                              .supervisor = (pid_t)number_in(ENV_SUPERVISOR, 0),
                              .terminal = number_in(ENV_TERMINAL, 0)};
        known = true;
    }
    return &values;
}
