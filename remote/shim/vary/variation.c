#include "variation.h"

#include "../base/caller.h"
#include "../base/environment.h"
#include "sites.h"

#include <stdatomic.h>
#include <unistd.h>

static const char *const variables[VARIATION_COUNT] = {
    [VARY_TIES] = "DOUBLETAKE_TIES",
    [VARY_LISTING] = "DOUBLETAKE_LISTING",
    [VARY_PID] = "DOUBLETAKE_PID",
    [VARY_BYTES] = "DOUBLETAKE_BYTES",
    [VARY_RAND] = "DOUBLETAKE_RAND",
    [VARY_ROUNDING] = "DOUBLETAKE_ROUNDING",
    [VARY_DENORMALS] = "DOUBLETAKE_DENORMALS",
    [VARY_CORES] = "DOUBLETAKE_CORES",
    [VARY_FIRST] = "DOUBLETAKE_FIRST",
    [VARY_STACK] = "DOUBLETAKE_STACK",
    [VARY_READING] = "DOUBLETAKE_READING",
};

int64_t setting_of(variation_t kind) {
    static int64_t values[VARIATION_COUNT];
    static atomic_bool known;
    if (!known && environ) {
        for (int each = 0; each < VARIATION_COUNT; each++)
            values[each] = (int64_t)number_in(variables[each], (uint64_t)UNVARIED);
        known = true;
    }
    return known ? values[kind] : UNVARIED;
}

int64_t variation(variation_t kind, const void *site) {
    int64_t setting = setting_of(kind);
    return setting != UNVARIED && is_game_code(site) && !is_site_excluded(site) ? setting
                                                                                : UNVARIED;
}
