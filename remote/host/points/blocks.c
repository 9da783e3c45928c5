// The points of a binary without debug info: the first instruction of each basic block.
#include "points.h"

#include <inttypes.h>

static bool starts_block(const listing_t *listing, size_t at) {
    if (at == 0)
        return true;
    if (listing->is_irregular)
        return false;
    // The cases of a switch are reached through a table, so no jump names them.
    return listing->marks[at] & (MARK_TARGET | (listing->has_computed_jump ? MARK_AFTER_END : 0));
}

void find_blocks(const binary_t *binary, const listing_t *listings, points_t *points) {
    for (guint i = 0; i < binary->functions->len; i++) {
        const function_t *function = &g_array_index(binary->functions, function_t, i);
        range_t range = function->range;
        uint32_t first = points->total;
        for (uint64_t address = range.start; address < range.end; address++) {
            if (starts_block(&listings[i], address - range.start)) {
                coverage_site_t site = {(uint32_t)address, points->total++};
                g_array_append_val(points->sites, site);
            }
        }
        g_autofree char *place =
            g_strdup_printf("%s+0x%" PRIx64, binary->name, range.start - binary->base);
        add_function_row(points, function->name ? function->name : place, "", 0, first);
    }
}
