// To add to the state, add a field to its struct and one line below. It is then in the digest, the
// dump and the save. List all that can affect a later turn, and nothing else.
#include "sim/visit.h"

#include "sim/internal.h"
#include "sim/memory.h"

enum {
    STRENGTH_MAX = 1000,
};

const char *const section_names[] = {"rng", "player", "creatures", "world", NULL};

// Each kind of field is either shown to the visitor or hashed. The functions that hash are
// flattened, which leaves them a straight run of multiplications.

static void mix(visitor_t *v, uint64_t bits) {
    uint64_t mixed = ((v->hash << 27 | v->hash >> 37) ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    // Two hashes take turns, so that no multiplication waits for the one before.
    v->hash = v->other_hash;
    v->other_hash = mixed;
}

static uint64_t finish(const visitor_t *v) {
    return rng_scramble(v->hash + (v->other_hash << 32 | v->other_hash >> 32));
}

static void visit(visitor_t *v, field_t field, uint64_t bits) {
    if (v->field) {
        field_t shown = field;
        v->field(v, &shown);
    } else {
        mix(v, bits);
    }
}

static void announce(visitor_t *v, field_type_t type, const char *name, void *value) {
    if (v->field) {
        v->field(v, &(field_t){.type = type, .name = name, .value = value});
    }
}

static void number(visitor_t *v, const char *name, int32_t *value, int32_t low, int32_t high) {
    visit(v, (field_t){FIELD_NUMBER, name, value, low, high, NULL}, (uint32_t)*value);
}

static void tally(visitor_t *v, const char *name, int32_t *value) {
    number(v, name, value, 0, TALLY_MAX);
}

static void point(visitor_t *v, const char *x_name, const char *y_name, point_t *value) {
    if (!v->field) {
        mix(v, (uint32_t)value->x | (uint64_t)(uint32_t)value->y << 32);
        return;
    }
    number(v, x_name, &value->x, -COORDINATE_MAX, COORDINATE_MAX);
    number(v, y_name, &value->y, -COORDINATE_MAX, COORDINATE_MAX);
}

static void flag(visitor_t *v, const char *name, bool *value) {
    visit(v, (field_t){.type = FIELD_FLAG, .name = name, .value = value}, *value);
}

static void choice(visitor_t *v, const char *name, uint8_t *value, const char *const *names,
                   int32_t count) {
    visit(v, (field_t){FIELD_CHOICE, name, value, 0, count - 1, names}, *value);
}

static void bits(visitor_t *v, const char *name, uint64_t *value) {
    visit(v, (field_t){.type = FIELD_BITS, .name = name, .value = value}, *value);
}

static void bitmap(visitor_t *v, const char *name, bitmap_t *value) {
    announce(v, FIELD_BITMAP, name, value);
    for (int y = 0; !v->field && y < CHUNK_SIZE; y += 2) {
        mix(v, value->rows[y] | (uint64_t)value->rows[y + 1] << CHUNK_SIZE);
    }
}

static void route(visitor_t *v, const char *name, route_t *value) {
    visit(v, (field_t){.type = FIELD_ROUTE, .name = name, .value = value}, value->length);
    for (int i = 0; !v->field && i < ROUTE_WORDS; i++) {
        mix(v, value->words[i]);
    }
}

static void reference(visitor_t *v, const char *name, creature_ref_t *value, creature_kind_t kind) {
    visit(v, (field_t){.type = FIELD_REFERENCE, .name = name, .value = value, .low = (int32_t)kind},
          value->set);
    if (!v->field) {
        mix(v, (uint64_t)(uint32_t)value->home.x << 32 | (uint32_t)value->home.y);
    }
}

static void begin_list(visitor_t *v, const char *name, int32_t *count, int32_t max) {
    visit(v, (field_t){.type = FIELD_LIST, .name = name, .value = count, .high = max},
          (uint32_t)*count);
}

static void begin(visitor_t *v, const char *name) {
    announce(v, FIELD_OBJECT, name, NULL);
}

static void end(visitor_t *v) {
    announce(v, FIELD_END, NULL, NULL);
}

// The fields.

static void visit_seed(visitor_t *v, sim_t *sim) {
    bits(v, "seed", &sim->world.seed);
}

static void visit_progress(visitor_t *v, sim_t *sim) {
    begin(v, "cheats");
    flag(v, "invincible", &sim->invincible);
    end(v);
    tally(v, "turn", &sim->turn);
    choice(v, "ending", &sim->ending, ending_names, ENDING_COUNT);
    choice(v, "killer", &sim->killer, creature_names, CREATURE_KIND_COUNT + 1);
    tally(v, "friends_so_far", &sim->friends_so_far);
}

static void visit_rng(visitor_t *v, sim_t *sim) {
    bits(v, "rng", &sim->rng.state);
}

static void visit_doses(visitor_t *v, player_t *player) {
    int32_t count = player->dose_count;
    begin_list(v, "doses", &count, TALLY_MAX);
    for (int32_t i = 0; i < count; i++) {
        if (v->loading) {
            player_store_dose(player, (dose_t){0});
        }
        begin(v, NULL);
        choice(v, "kind", &player->doses[i].kind, item_names, ITEM_KIND_COUNT);
        number(v, "strength", &player->doses[i].strength, 0, STRENGTH_MAX);
        end(v);
    }
    end(v);
}

static void visit_player(visitor_t *v, player_t *player) {
    begin(v, "player");
    point(v, "x", "y", &player->at);
    number(v, "ap", &player->ap, 0, AP_MAX);
    number(v, "will", &player->will, 0, WILL_MAX);
    number(v, "anxiety_counter", &player->anxiety_counter, 0, ANXIETY_COUNTER_MAX - 1);
    flag(v, "has_killed_anxiety", &player->has_killed_anxiety);
    tally(v, "tolerance", &player->tolerance);
    number(v, "stun", &player->stun, 0, STUN_MAX);
    number(v, "panic", &player->panic, 0, PANIC_MAX);
    choice(v, "mind_state", &player->mind_state, mind_names, MIND_STATE_COUNT);
    number(v, "mind_half_points", &player->mind, 0,
           mind_rules[player->mind_state].max * MIND_POINT);
    choice(v, "reveal", &player->reveal, reveal_names, REVEAL_COUNT);
    tally(v, "high_streak", &player->high_streak);
    tally(v, "longest_high_streak", &player->longest_high_streak);
    tally(v, "food", &player->food);
    visit_doses(v, player);
    end(v);
}

static void visit_creature(visitor_t *v, creature_t *creature) {
    begin(v, NULL);
    announce(v, FIELD_CREATURE, NULL, creature);
    choice(v, "kind", &creature->kind, creature_names, CREATURE_KIND_COUNT);
    point(v, "x", "y", &creature->at);
    point(v, "home_x", "home_y", &creature->home);
    number(v, "ap", &creature->ap, 0, AP_MAX);
    choice(v, "bonus", &creature->bonus, bonus_names, BONUS_COUNT);
    route(v, "route", &creature->route);
    flag(v, "summoned", &creature->summoned);
    point(v, "summons_x", "summons_y", &creature->summons);
    end(v);
}

static void visit_references(visitor_t *v, sim_t *sim) {
    reference(v, "companion", &sim->companion, CREATURE_PERSON);
    reference(v, "friend", &sim->friend, CREATURE_FRIEND);
}

static void visit_item(visitor_t *v, item_t *item) {
    begin(v, NULL);
    announce(v, FIELD_PLACE, NULL, &item->at);
    choice(v, "kind", &item->kind, item_names, ITEM_KIND_COUNT);
    point(v, "x", "y", &item->at);
    number(v, "strength", &item->strength, 0, STRENGTH_MAX);
    end(v);
}

static void visit_chunk(visitor_t *v, chunk_t *chunk) {
    announce(v, FIELD_PLACE, NULL, &chunk->origin);
    point(v, "x", "y", &chunk->origin);
    bitmap(v, "trees", &chunk->trees);
    bitmap(v, "explored", &chunk->explored);
    bitmap(v, "lit", &chunk->lit);
    begin_list(v, "items", &chunk->item_count, CHUNK_ITEMS_MAX);
    for (int32_t i = 0; i < chunk->item_count; i++) {
        visit_item(v, &chunk->items[i]);
    }
    end(v);
}

// The walk over a whole state.

static int compare_points(point_t a, point_t b) {
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

static int compare_creatures(const void *left, const void *right) {
    const creature_t *a = *(const creature_t *const *)left;
    const creature_t *b = *(const creature_t *const *)right;
    int order = compare_points(a->home, b->home);
    return order ? order : creature_is_landmark(a) - creature_is_landmark(b);
}

static int compare_chunks(const void *left, const void *right) {
    return compare_points((*(chunk_t *const *)left)->origin, (*(chunk_t *const *)right)->origin);
}

const creature_t **sim_creatures(const sim_t *sim, int32_t *count) {
    const world_t *world = &sim->world;
    int32_t total = sim->awake.count;
    for (int32_t slot = 0; slot < world->slot_count; slot++) {
        total += world->slots[slot] ? world->slots[slot]->sleepers.count : 0;
    }
    const creature_t **all = memory_resize(NULL, (size_t)total, sizeof(creature_t *));
    for (*count = 0; *count < sim->awake.count; ++*count) {
        all[*count] = &sim->awake.all[*count];
    }
    for (int32_t slot = 0; slot < world->slot_count; slot++) {
        for (int32_t i = 0; world->slots[slot] && i < world->slots[slot]->sleepers.count; i++) {
            all[(*count)++] = &world->slots[slot]->sleepers.all[i];
        }
    }
    qsort(all, (size_t)*count, sizeof(creature_t *), compare_creatures);
    return all;
}

const creature_t **sim_simulated_creatures(const sim_t *sim, int32_t *count) {
    const creature_t **all = memory_resize(NULL, (size_t)sim->awake.count, sizeof(creature_t *));
    *count = 0;
    for (int32_t i = 0; i < sim->awake.count; i++) {
        if (is_simulated(sim, &sim->awake.all[i])) {
            all[(*count)++] = &sim->awake.all[i];
        }
    }
    qsort(all, (size_t)*count, sizeof(creature_t *), compare_creatures);
    return all;
}

static void show_creatures(visitor_t *v, sim_t *sim) {
    int32_t count = 0;
    const creature_t **all = sim_creatures(sim, &count);
    begin_list(v, "creatures", &count, TALLY_MAX);
    for (int32_t i = 0; i < count; i++) {
        visit_creature(v, (creature_t *)all[i]);
    }
    end(v);
    free(all);
}

static void show_chunks(visitor_t *v, world_t *world) {
    chunk_t **all = memory_resize(NULL, (size_t)world->chunk_count, sizeof(chunk_t *));
    int32_t count = 0;
    for (int32_t slot = 0; slot < world->slot_count; slot++) {
        if (world->slots[slot]) {
            all[count++] = world->slots[slot];
        }
    }
    qsort(all, (size_t)count, sizeof(chunk_t *), compare_chunks);
    begin_list(v, "chunks", &(int32_t){count}, TALLY_MAX);
    for (int32_t i = 0; i < count; i++) {
        begin(v, NULL);
        visit_chunk(v, all[i]);
        end(v);
    }
    end(v);
    free(all);
}

// All creatures start awake, in storage that stays put until the references have been read.
static void fill_creatures(visitor_t *v, creature_list_t *list) {
    begin_list(v, "creatures", &list->count, TALLY_MAX);
    list->capacity = list->count;
    list->all = memory_zeroed((size_t)list->count, sizeof *list->all);
    for (int32_t i = 0; i < list->count; i++) {
        visit_creature(v, &list->all[i]);
    }
    end(v);
}

static void fill_chunks(visitor_t *v, world_t *world) {
    int32_t count = 0;
    begin_list(v, "chunks", &count, TALLY_MAX);
    for (int32_t i = 0; i < count; i++) {
        chunk_t chunk = {0};
        begin(v, NULL);
        visit_chunk(v, &chunk);
        if (!point_equal(chunk.origin, chunk_origin(chunk.origin))) {
            v->refusal = "x and y must be multiples of 32";
        } else if (world_find(world, chunk.origin)) {
            v->refusal = "an earlier chunk has the same x and y";
        } else {
            world_insert(world, &chunk);
        }
        end(v);
    }
    end(v);
}

static void visit_sim(visitor_t *v, sim_t *sim) {
    visit_seed(v, sim);
    visit_progress(v, sim);
    visit_rng(v, sim);
    visit_player(v, &sim->player);
    if (v->loading) {
        fill_creatures(v, &sim->awake);
        visit_references(v, sim);
        fill_chunks(v, &sim->world);
    } else {
        show_creatures(v, sim);
        visit_references(v, sim);
        show_chunks(v, &sim->world);
    }
}

// One list serves both ways, so it takes mutable pointers. Only a loader writes through them.

void sim_visit(const sim_t *sim, visitor_t *visitor) {
    visit_sim(visitor, (sim_t *)sim);
}

void player_visit(const player_t *player, visitor_t *visitor) {
    visit_player(visitor, (player_t *)player);
}

void sim_fill(sim_t *sim, visitor_t *visitor) {
    visitor->loading = true;
    visit_sim(visitor, sim);
}

// Digests.

__attribute__((flatten)) uint64_t creature_hash(const creature_t *creature) {
    visitor_t v = {.hash = 1};
    visit_creature(&v, (creature_t *)creature);
    return finish(&v);
}

__attribute__((flatten)) uint64_t chunk_hash(const chunk_t *chunk) {
    visitor_t v = {.hash = 1};
    visit_chunk(&v, (chunk_t *)chunk);
    return finish(&v);
}

__attribute__((flatten)) uint64_t creature_list_hash(const creature_list_t *list) {
    uint64_t sum = 0;
    for (int32_t i = 0; i < list->count; i++) {
        sum += creature_hash(&list->all[i]);
    }
    return sum;
}

__attribute__((flatten)) static uint32_t section_digest(sim_t *sim, section_t section) {
    const world_t *world = &sim->world;
    visitor_t v = {.hash = 1};
    uint64_t pieces = 0;
    if (section == SECTION_RNG) {
        visit_rng(&v, sim);
    } else if (section == SECTION_PLAYER) {
        visit_progress(&v, sim);
        visit_player(&v, &sim->player);
    } else if (section == SECTION_CREATURES) {
        visit_references(&v, sim);
        pieces = world->dormant_creatures + creature_list_hash(&sim->awake);
    } else {
        visit_seed(&v, sim);
        pieces = world->dormant_chunks;
        FOR_EACH_ORIGIN (origin, world->focus) {
            pieces += chunk_hash(world_find(world, origin));
        }
    }
    return (uint32_t)rng_scramble(finish(&v) + pieces);
}

checkpoint_t sim_checkpoint(const sim_t *sim, uint32_t step) {
    checkpoint_t checkpoint = {
        .step = step,
        .turn = sim->turn,
        .player = sim->player.at,
        .chunks = sim->world.chunk_count,
    };
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        checkpoint.digest[section] = section_digest((sim_t *)sim, section);
    }
    return checkpoint;
}
