#include "frontends/reader/survey.h"

#include <assert.h>
#include <stdlib.h>

#include "frontends/reader/way.h"
#include "ui/words.h"

enum {
    NEARBY_RADIUS = GRID_HEIGHT / 2, // as far as the full map window shows
    NEARBY_CELLS = (2 * NEARBY_RADIUS + 1) * (2 * NEARBY_RADIUS + 1),
    LISTED_MAX = 10, // more would take too long to hear
    GLANCED_MAX = 3,
};

static_assert((int)NEARBY_RADIUS < SIMULATED_RADIUS,
              "sim_creature_at must know all that is listed");

const char *const direction_words[] = {"northwest", "north",     "northeast", "west",
                                       "east",      "southwest", "south",     "southeast"};

typedef struct {
    int count;
    point_t offsets[NEARBY_CELLS];
} finds_t;

void survey_free(survey_t *survey) {
    atlas_free(&survey->atlas);
    grid_free(&survey->grid);
}

static void look(survey_t *survey, int radius) {
    map_draw_around(survey->sim, &survey->atlas, radius, &survey->grid);
}

static char glyph_at(const survey_t *survey, point_t offset) {
    int radius = survey->grid.width / 2;
    return grid_at(&survey->grid, radius + offset.x, radius + offset.y)->glyph;
}

// ITEM_KIND_COUNT if it is no item's.
static item_kind_t item_of(char glyph) {
    item_kind_t item = 0;
    while (item < ITEM_KIND_COUNT && item_rules[item].glyph != glyph) {
        item++;
    }
    return item;
}

static bool is_item(char glyph) {
    return item_of(glyph) < ITEM_KIND_COUNT;
}

static bool is_creature(char glyph) {
    for (creature_kind_t kind = 0; kind < CREATURE_KIND_COUNT; kind++) {
        if (creature_rules[kind].glyph == glyph) {
            return true;
        }
    }
    return false;
}

// Looks around, and lists the wanted glyphs by the number of steps to them.
static void find(survey_t *survey, bool (*wanted)(char), finds_t *finds) {
    look(survey, NEARBY_RADIUS);
    finds->count = 0;
    for (int ring = 1; ring <= NEARBY_RADIUS; ring++) {
        for (int y = -ring; y <= ring; y++) {
            for (int x = -ring; x <= ring; x += abs(y) == ring ? 1 : 2 * ring) {
                if (wanted(glyph_at(survey, (point_t){x, y}))) {
                    finds->offsets[finds->count++] = (point_t){x, y};
                }
            }
        }
    }
}

void survey_say_place(const survey_t *survey, point_t cell) {
    point_t offset = point_sub(cell, survey->sim->player.at);
    if (offset.y) {
        (void)fprintf(survey->out, "%d %s%s", (int)int_abs(offset.y),
                      offset.y < 0 ? "north" : "south", offset.x ? " " : "");
    }
    if (offset.x) {
        (void)fprintf(survey->out, "%d %s", (int)int_abs(offset.x), offset.x < 0 ? "west" : "east");
    }
    if (!offset.x && !offset.y) {
        (void)fputs("here", survey->out);
    }
}

static void say_name(const survey_t *survey, point_t offset) {
    const sim_t *sim = survey->sim;
    item_kind_t item = item_of(glyph_at(survey, offset));
    const creature_t *creature = sim_creature_at(sim, point_add(sim->player.at, offset));
    if (item < ITEM_KIND_COUNT) {
        (void)fputs(item_words[item], survey->out);
    } else if (sim_is_companion(sim, creature)) {
        (void)fputs("Your companion", survey->out);
    } else if (creature->kind == CREATURE_PERSON && sim->player.mind_state != MIND_HIGH) {
        (void)fprintf(survey->out, "Person with %s", bonus_words[creature->bonus]);
    } else {
        (void)fputs(creature_words[creature->kind], survey->out);
    }
}

// How many steps away an item starts to pull; 0 or less if it never does.
static int32_t pull_of(const survey_t *survey, point_t offset) {
    item_kind_t item = item_of(glyph_at(survey, offset));
    return item < ITEM_KIND_COUNT ? lure_radius(item, survey->sim->player.will) - 1 : 0;
}

static void say_find(const survey_t *survey, point_t offset) {
    (void)fputc(' ', survey->out);
    say_name(survey, offset);
    (void)fputc(' ', survey->out);
    survey_say_place(survey, point_add(survey->sim->player.at, offset));
    if (pull_of(survey, offset) > 0) {
        (void)fprintf(survey->out, ", pulls within %d", (int)pull_of(survey, offset));
    }
    (void)fputc('.', survey->out);
}

static void list(survey_t *survey, const char *heading, bool (*wanted)(char)) {
    finds_t finds;
    find(survey, wanted, &finds);
    (void)fprintf(survey->out, "%s:%s", heading, finds.count ? "" : " none.");
    for (int i = 0; i < int_min(finds.count, LISTED_MAX); i++) {
        say_find(survey, finds.offsets[i]);
    }
    if (finds.count > LISTED_MAX) {
        (void)fprintf(survey->out, " And %d farther away.", finds.count - LISTED_MAX);
    }
}

void survey_creatures(survey_t *survey) {
    list(survey, "Monsters and people", is_creature);
}

void survey_items(survey_t *survey) {
    list(survey, "Items", is_item);
}

void survey_glance(survey_t *survey, vantage_t before) {
    const sim_t *sim = survey->sim;
    finds_t finds;
    find(survey, is_creature, &finds);
    for (int i = 0, said = 0; i < finds.count && said < GLANCED_MAX; i++) {
        point_t cell = point_add(sim->player.at, finds.offsets[i]);
        if (sim_in_sight(sim, cell) && !sim_is_companion(sim, sim_creature_at(sim, cell))) {
            say_find(survey, finds.offsets[i]);
            said++;
        }
    }
    find(survey, is_item, &finds);
    for (int i = 0; i < finds.count; i++) {
        point_t cell = point_add(sim->player.at, finds.offsets[i]);
        bool seen_before = point_d2(cell, before.at) < (int64_t)before.radius * before.radius;
        if (sim_in_sight(sim, cell) && !seen_before) {
            say_find(survey, finds.offsets[i]);
        }
    }
}

void survey_status(survey_t *survey) {
    const sim_t *sim = survey->sim;
    const player_t *player = &sim->player;
    FILE *out = survey->out;
    (void)fprintf(out, "Status: %s %d of %d. Will %d. Anxieties %d of %d.",
                  mind_words[player->mind_state], (int)mind_in_points(player->mind),
                  (int)mind_rules[player->mind_state].max, (int)player->will,
                  (int)player->anxiety_counter, ANXIETY_COUNTER_MAX);
    if (player->stun > 0) {
        (void)fprintf(out, " Stun %d.", (int)player->stun);
    }
    if (player->panic > 0) {
        (void)fprintf(out, " Panic %d.", (int)player->panic);
    }
    if (sim_bonus(sim) != BONUS_NONE) {
        (void)fprintf(out, " Companion with %s.", bonus_words[sim_bonus(sim)]);
    }
    for (item_kind_t item = 0; item < ITEM_KIND_COUNT; item++) {
        if (item == ITEM_FOOD || sim_carried(sim, item) > 0) {
            (void)fprintf(out, " %s %d, key %d.", item_words[item], (int)sim_carried(sim, item),
                          (int)item + 1);
        }
    }
    (void)fprintf(out, " Turn %d.", (int)sim->turn);
}

static bool glows(const survey_t *survey, const finds_t *items, point_t offset) {
    for (int i = 0; i < items->count; i++) {
        int32_t pull = pull_of(survey, items->offsets[i]);
        if (pull > 0 && point_dist(offset, items->offsets[i]) <= pull) {
            return true;
        }
    }
    return false;
}

void survey_directions(survey_t *survey) {
    finds_t items;
    find(survey, is_item, &items);
    (void)fputs("Open:", survey->out);
    int open = 0;
    for (direction_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        point_t offset = point_step((point_t){0, 0}, direction);
        char glyph = glyph_at(survey, offset);
        if (glyph == GLYPH_TREE) {
            continue;
        }
        (void)fprintf(survey->out, "%s %s", open++ ? "," : "", direction_words[direction]);
        if (glyph != GLYPH_FLOOR) {
            (void)fputs(" (", survey->out);
            say_name(survey, offset);
            (void)fputc(')', survey->out);
        } else if (glows(survey, &items, offset)) {
            (void)fputs(" (glow)", survey->out);
        }
    }
    (void)fputs(open ? "." : " none.", survey->out);
}

void survey_friend(survey_t *survey) {
    const sim_t *sim = survey->sim;
    if (!sim->friend.set) {
        (void)fprintf(survey->out,
                      "Friend: none yet. One comes at Will %d, while you are not High.", WILL_MAX);
        return;
    }
    (void)fputs("Friend: ", survey->out);
    survey_say_place(survey, sim->friend.home);
    look(survey, WAY_RADIUS);
    leg_t legs[WAY_LEGS_MAX];
    int count = find_way(&survey->grid, point_sub(sim->friend.home, sim->player.at), legs);
    (void)fputs(count ? ". Go" : ". No way there is known", survey->out);
    for (int i = 0; i < count; i++) {
        (void)fprintf(survey->out, "%s %s %d", i ? ", then" : "",
                      direction_words[legs[i].direction], legs[i].steps);
    }
    (void)fputc('.', survey->out);
}
