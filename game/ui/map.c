#include "ui/map.h"

#include "ui/palette.h"

enum {
    GLOW_REACH = 5,             // of a strong dose at Will 0
    CAMERA_MARGIN = CHUNK_SIZE, // gathered ahead, so that a pan finds its chunks ready
};

// The colours that cover most cells, dimmed once for the whole frame.
typedef struct {
    cell_t bright_floor, dim_floor;
    colour_t greens[3];
    colour_t glow;
} ground_t;

typedef struct {
    const sim_t *sim;
    const animation_t *animation;
    grid_t *grid;
    rect_t window;
    point_t corner; // the cell of the world at the window's top left
    reveal_t reveal;
    bool high;
    int brightness; // in percent
    ground_t ground;
    motion_t motion;
    colour_t *pulse; // by period; each is 0 until a tree needs it
} painter_t;

static const colour_t creature_colours[CREATURE_KIND_COUNT] = {
    [CREATURE_ANXIETY] = COLOUR_RED,   [CREATURE_DEPRESSION] = COLOUR_YELLOW,
    [CREATURE_HUNGER] = COLOUR_ORANGE, [CREATURE_SHADOWS] = COLOUR_GREY,
    [CREATURE_VOICES] = COLOUR_GREY,   [CREATURE_PERSON] = COLOUR_GREY,
    [CREATURE_FRIEND] = COLOUR_PINK,   [CREATURE_SIGNPOST] = COLOUR_WHITE,
};

colour_t bonus_colour(bonus_t bonus) {
    static const colour_t colours[BONUS_COUNT] = {
        [BONUS_NONE] = COLOUR_GREY,
        [BONUS_RESOLVE] = COLOUR_RED,
        [BONUS_STAMINA] = COLOUR_ORANGE,
        [BONUS_SPEED] = COLOUR_YELLOW,
    };
    return colours[bonus];
}

// Where a cell of the world is drawn, or NULL outside the window.
static inline cell_t *cell_at(const painter_t *painter, point_t at) {
    point_t place = point_sub(at, painter->corner);
    bool outside = ((uint32_t)place.x >= (uint32_t)painter->window.width) |
                   ((uint32_t)place.y >= (uint32_t)painter->window.height);
    return outside
               ? NULL
               : grid_at(painter->grid, painter->window.x + place.x, painter->window.y + place.y);
}

static colour_t shade(const painter_t *painter, colour_t colour) {
    return colour_scale(colour, painter->brightness);
}

static ground_t mix_ground(const painter_t *painter) {
    colour_t brown = shade(painter, COLOUR_BROWN);
    return (ground_t){
        .bright_floor = {.fg = brown, .bg = shade(painter, BACKGROUND_LIT), .glyph = GLYPH_FLOOR},
        .dim_floor = {.fg = brown,
                      .bg = shade(painter, BACKGROUND_DIM),
                      .glyph = GLYPH_FLOOR,
                      .style = CELL_DIM},
        .greens = {shade(painter, COLOUR_DARK_GREEN), shade(painter, COLOUR_OLIVE_GREEN),
                   shade(painter, COLOUR_GREEN)},
        .glow = shade(painter, BACKGROUND_GLOW),
    };
}

// In sight or lit. The terrain is painted first, and tells what may show on top of it.
static bool is_bright(const painter_t *painter, const cell_t *cell) {
    return cell->bg == painter->ground.bright_floor.bg || cell->bg == painter->ground.glow;
}

// The bits of a chunk's row from column `first` to `last`, which may lie outside it.
static uint32_t columns(int32_t first, int32_t last) {
    first = int_max(first, 0);
    last = int_min(last, CHUNK_SIZE - 1);
    return first > last ? 0 : UINT32_MAX >> (CHUNK_SIZE - 1 - (last - first)) << first;
}

static uint32_t columns_in_sight(point_t player, int32_t radius, point_t row_start) {
    int32_t dy = int_abs(row_start.y - player.y);
    if (dy >= radius) {
        return 0;
    }
    int32_t dx = radius - 1;
    while (dx * dx + dy * dy >= radius * radius) {
        dx--;
    }
    return columns(player.x - row_start.x - dx, player.x - row_start.x + dx);
}

static colour_t tree_colour(painter_t *painter, point_t at) {
    if (!painter->high) {
        uint64_t position = (uint64_t)(uint32_t)at.x << 32 | (uint32_t)at.y;
        return painter->ground.greens[rng_scramble(position) % COUNT_OF(painter->ground.greens)];
    }
    int period = animation_pulse_period(at);
    if (!painter->pulse[period]) {
        painter->pulse[period] = animation_pulse(painter->animation, period);
    }
    return painter->pulse[period];
}

static void paint_terrain(painter_t *painter, const chunk_t *chunk) {
    point_t first = point_sub(painter->corner, chunk->origin);
    uint32_t in_window = columns(first.x, first.x + painter->window.width - 1);
    int32_t end = in_window ? int_min(first.y + painter->window.height, CHUNK_SIZE) : 0;
    int32_t radius = sim_sight_radius(painter->sim);

    for (int32_t y = int_max(first.y, 0); y < end; y++) {
        point_t start = {chunk->origin.x, chunk->origin.y + y};
        uint32_t bright =
            chunk->lit.rows[y] | columns_in_sight(painter->sim->player.at, radius, start);
        uint32_t known = painter->reveal == REVEAL_ALL ? UINT32_MAX : chunk->explored.rows[y];
        uint32_t shown = (known | bright) & in_window;
        cell_t *row = grid_at(painter->grid, painter->window.x, painter->window.y + y - first.y);

        // Two loops without a branch beat one that guesses at every cell whether it is a tree.
        for (uint32_t left = shown; left; left &= left - 1) {
            int x = __builtin_ctz(left);
            row[x - first.x] =
                bright >> x & 1 ? painter->ground.bright_floor : painter->ground.dim_floor;
        }
        for (uint32_t left = shown & chunk->trees.rows[y]; left; left &= left - 1) {
            int x = __builtin_ctz(left);
            row[x - first.x].glyph = GLYPH_TREE;
            row[x - first.x].fg = tree_colour(painter, (point_t){start.x + x, start.y});
        }
    }
}

static void paint_glow(const painter_t *painter, const item_t *dose) {
    int32_t reach = lure_radius(dose->kind, painter->sim->player.will) - 1;
    point_t place = point_sub(dose->at, painter->corner);
    int32_t right = int_min(place.x + reach, painter->window.width - 1);
    int32_t bottom = int_min(place.y + reach, painter->window.height - 1);
    for (int32_t y = int_max(place.y - reach, 0); y <= bottom; y++) {
        for (int32_t x = int_max(place.x - reach, 0); x <= right; x++) {
            cell_t *cell = grid_at(painter->grid, painter->window.x + x, painter->window.y + y);
            if (is_bright(painter, cell)) {
                cell->bg = painter->ground.glow;
                cell->style |= CELL_HIGHLIGHT;
            }
        }
    }
}

static void paint_items(painter_t *painter, const chunk_t *chunk, bool glow) {
    for (int32_t i = 0; i < chunk->item_count; i++) {
        const item_t *item = &chunk->items[i];
        if (glow) {
            paint_glow(painter, item);
        }
        cell_t *cell = cell_at(painter, item->at);
        if (!cell || (cell->glyph == GLYPH_UNKNOWN && painter->reveal == REVEAL_NONE)) {
            continue;
        }
        cell->glyph = item_rules[item->kind].glyph;
        cell->fg = shade(painter, COLOUR_ORANGE);
        if (item->kind != ITEM_FOOD) {
            cell->fg = shade(painter, animation_shimmer(painter->animation));
            painter->motion = MOTION_SHIMMER;
        }
    }
}

static void paint_figure(const painter_t *painter, cell_t *cell, char glyph, colour_t colour) {
    *cell = (cell_t){.fg = shade(painter, colour),
                     .bg = cell->bg,
                     .glyph = glyph,
                     .style = (cell->style & CELL_HIGHLIGHT) | CELL_BOLD};
}

static void paint_creatures(const painter_t *painter, const creature_list_t *list) {
    for (int32_t i = 0; i < list->count; i++) {
        const creature_t *creature = &list->all[i];
        cell_t *cell = cell_at(painter, creature->at);
        if (cell && (is_bright(painter, cell) || painter->reveal != REVEAL_NONE ||
                     sim_is_companion(painter->sim, creature))) {
            bool shows_bonus = creature->kind == CREATURE_PERSON && !painter->high;
            paint_figure(painter, cell, creature_rules[creature->kind].glyph,
                         shows_bonus ? bonus_colour(creature->bonus)
                                     : creature_colours[creature->kind]);
        }
    }
}

// Paints all but the one-shot animations.
static void paint(painter_t *painter, const atlas_t *atlas, bool glow) {
    const sim_t *sim = painter->sim;
    painter->ground = mix_ground(painter);
    grid_fill(painter->grid, painter->window, (cell_t){.glyph = GLYPH_UNKNOWN});
    for (int i = 0; i < atlas->count; i++) {
        paint_terrain(painter, atlas->chunks[i]);
    }
    for (int i = 0; i < atlas->count; i++) {
        paint_items(painter, atlas->chunks[i], glow);
        paint_creatures(painter, &atlas->chunks[i]->sleepers);
    }
    paint_creatures(painter, &sim->awake);

    cell_t *cell = cell_at(painter, sim->player.at);
    if (cell) {
        bool dead = sim->ending != ENDING_NONE && sim->ending != ENDING_VICTORY;
        paint_figure(painter, cell, GLYPH_PLAYER, dead ? COLOUR_GREY : COLOUR_PALE_BLUE);
    }
}

static void paint_blast(const painter_t *painter) {
    const blast_t *blast = &painter->animation->blast;
    int32_t reach = animation_blast_reach(painter->animation);
    int32_t extent = reach > 0 ? int_max(reach, BLAST_CORE_RADIUS) : -1;
    for (int32_t y = -extent; y <= extent; y++) {
        for (int32_t x = -extent; x <= extent; x++) {
            blast_effect_t effect = blast_effect(blast->item, (point_t){x, y}, reach);
            cell_t *cell = cell_at(painter, point_add(blast->centre, (point_t){x, y}));
            if (cell && effect != BLAST_MISSES) {
                cell->bg = shade(painter, effect == BLAST_DESTROYS ? COLOUR_RED : COLOUR_CYAN);
                cell->style |= CELL_HIGHLIGHT;
            }
        }
    }
}

static int brightness(const player_t *player) {
    if (player->mind_state != MIND_WITHDRAWAL) {
        return 100;
    }
    return 45 + 50 * player->mind / (mind_rules[MIND_WITHDRAWAL].max * MIND_POINT);
}

motion_t map_draw(const sim_t *sim, const animation_t *animation, atlas_t *atlas, grid_t *grid,
                  rect_t window) {
    point_t centre = camera_centre(&animation->camera);
    int32_t reach = int_max(window.width, window.height) / 2 + GLOW_REACH;
    atlas_gather(atlas, &sim->world, chunk_span_around(centre, int_max(reach, CAMERA_MARGIN)));

    bool uncovered = animation_shows_end(animation, sim);
    colour_t pulse[PULSE_PERIODS] = {0};
    painter_t painter = {
        .sim = sim,
        .animation = animation,
        .grid = grid,
        .window = window,
        .corner = {centre.x - window.width / 2, centre.y - window.height / 2},
        .reveal = uncovered ? REVEAL_ALL : (reveal_t)sim->player.reveal,
        .high = sim->player.mind_state == MIND_HIGH,
        .brightness = uncovered ? 100 : brightness(&sim->player),
        .pulse = pulse,
    };
    paint(&painter, atlas, true);
    paint_blast(&painter);
    if (animation->reduce_motion) {
        return MOTION_NONE;
    }
    return painter.high ? MOTION_PULSE : painter.motion;
}

void map_draw_around(const sim_t *sim, atlas_t *atlas, int radius, grid_t *grid) {
    static const animation_t still = {0};
    int side = 2 * radius + 1;
    grid_resize(grid, (grid_size_t){side, side});
    atlas_gather(atlas, &sim->world, chunk_span_around(sim->player.at, radius));
    painter_t painter = {
        .sim = sim,
        .animation = &still,
        .grid = grid,
        .window = {0, 0, side, side},
        .corner = point_sub(sim->player.at, (point_t){radius, radius}),
        .reveal = (reveal_t)sim->player.reveal,
        .brightness = 100,
    };
    paint(&painter, atlas, false);
}
