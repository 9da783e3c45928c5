#include "arena.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

#include "sim/memory.h"
#include "store/file.h"
#include "store/guard.h"
#include "store/json.h"

enum {
    ARENA_RADIUS = 64,
    TESTS_MAX = 100,
    PATHS_MAX = 64,
};

void arena_reset(sim_t *sim) {
    uint64_t rng = sim->rng.state; // so that a test can repeat itself with other draws
    sim_free(sim);
    *sim = (sim_t){.killer = CREATURE_KIND_COUNT, .rng.state = rng, .player = {.ap = 1, .will = 2}};
    set_mind(sim, MIND_SOBER, 20);
    chunk_span_t span = chunk_span_around(AT(0, 0), ARENA_RADIUS);
    FOR_EACH_ORIGIN (origin, span) {
        world_insert(&sim->world, &(chunk_t){.origin = origin});
    }
    world_focus(&sim->world, sim->player.at);
}

void put_tree(sim_t *sim, point_t at) {
    world_focus(&sim->world, at);
    bitmap_set(&world_chunk(&sim->world, at)->trees, at);
    world_focus(&sim->world, sim->player.at);
}

void put_item(sim_t *sim, item_kind_t kind, point_t at, int32_t strength) {
    chunk_t *chunk = world_chunk(&sim->world, at);
    chunk->items[chunk->item_count++] = (item_t){.at = at, .kind = kind, .strength = strength};
}

void put_creature(sim_t *sim, creature_kind_t kind, point_t at, int32_t ap) {
    bonus_t bonus = kind == CREATURE_PERSON ? BONUS_RESOLVE : BONUS_NONE;
    population_add(sim,
                   &(creature_t){.kind = kind, .at = at, .home = at, .ap = ap, .bonus = bonus});
    population_gather(sim);
}

void put_companion(sim_t *sim, bonus_t bonus, point_t at) {
    population_add(sim,
                   &(creature_t){.kind = CREATURE_PERSON, .at = at, .home = at, .bonus = bonus});
    population_gather(sim);
    sim->companion = (creature_ref_t){true, at};
}

void carry(sim_t *sim, item_kind_t kind, int32_t strength) {
    if (kind == ITEM_FOOD) {
        sim->player.food++;
    } else {
        player_store_dose(&sim->player, (dose_t){.kind = kind, .strength = strength});
    }
}

void set_mind(sim_t *sim, mind_state_t state, int32_t points) {
    sim->player.mind_state = state;
    sim->player.mind = points * MIND_POINT;
}

void teleport(sim_t *sim, point_t to) {
    sim->player.at = to;
    world_focus(&sim->world, to);
    population_gather(sim);
}

static creature_t *find_in(creature_list_t *list, point_t home) {
    for (int32_t i = 0; i < list->count; i++) {
        if (point_equal(list->all[i].home, home)) {
            return &list->all[i];
        }
    }
    return NULL;
}

creature_t *from(sim_t *sim, point_t home) {
    creature_t *creature = find_in(&sim->awake, home);
    for (int32_t slot = 0; !creature && slot < sim->world.slot_count; slot++) {
        creature = sim->world.slots[slot] ? find_in(&sim->world.slots[slot]->sleepers, home) : NULL;
    }
    return creature;
}

const item_t *item_at(sim_t *sim, point_t cell) {
    return chunk_item_at(world_chunk(&sim->world, cell), cell);
}

bool happened(const sim_t *sim, event_kind_t kind) {
    for (int32_t i = 0; i < sim->event_count; i++) {
        if (sim->events[i].kind == kind) {
            return true;
        }
    }
    return false;
}

void assert_mind(const sim_t *sim, mind_state_t state, int32_t points) {
    assert_string_equal(mind_names[sim->player.mind_state], mind_names[state]);
    assert_int_equal(sim->player.mind, points * MIND_POINT);
}

void play(sim_t *sim, command_t command) {
    guard_step(sim, command);
}

void stand(sim_t *sim) {
    sim->player.stun = int_max(sim->player.stun, 1);
    play(sim, COMMAND_NORTH);
}

command_t random_command(const sim_t *sim, rng_t *rng) {
    if (sim->ending != ENDING_NONE) {
        return COMMAND_NEW_GAME;
    }
    return RNG_RANGE(rng, 0, 2) ? (command_t)RNG_RANGE(rng, 0, COMMAND_NEW_GAME - 1) : COMMAND_EAST;
}

void assert_same_game(const sim_t *a, const sim_t *b) {
    char texts[2][CHECKPOINT_JSON_MAX];
    checkpoint_t checkpoints[] = {sim_checkpoint(a, 0), sim_checkpoint(b, 0)};
    checkpoint_json(&checkpoints[0], texts[0]);
    checkpoint_json(&checkpoints[1], texts[1]);
    assert_string_equal(texts[0], texts[1]);
}

static text_t folder;
static text_t paths[PATHS_MAX];
static int path_count;

const char *scratch(const char *name) {
    if (!folder.bytes) {
        const char *temporary = getenv("TMPDIR");
        text_printf(&folder, "%s/comedown-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(folder.bytes));
    }
    assert_true(path_count < PATHS_MAX);
    text_printf(&paths[path_count], "%s/%s", folder.bytes, name);
    return paths[path_count++].bytes;
}

char *read_file(const char *path) {
    text_t text = {0};
    problem_t problem;
    assert_true(file_read(path, &text, &problem));
    return text.bytes;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static char *replace(const char *text, const char *old, const char *new, int times) {
    text_t result = {0};
    const char *end = text + strlen(text);
    const char *found = NULL;
    assert_contains(text, old);
    // Unlike strstr under a sanitizer, this does not measure the whole text for each match.
    for (const char *at = text; times > 0 && at < end; at++) {
        found = *at == *old && strncmp(at, old, strlen(old)) == 0 ? at : NULL;
        if (found) {
            text_add_bytes(&result, text, (size_t)(found - text));
            text_add(&result, new);
            text = found + strlen(old);
            at = text - 1;
            times--;
        }
    }
    text_add(&result, text);
    return result.bytes;
}

char *replace_first(const char *text, const char *old, const char *new) {
    return replace(text, old, new, 1);
}

char *replace_all(const char *text, const char *old, const char *new) {
    return replace(text, old, new, INT32_MAX);
}

static int set_up(void **state) {
    *state = memory_zeroed(1, sizeof(sim_t));
    arena_reset(*state);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int tear_down(void **state) {
    sim_free(*state);
    free(*state);
    for (; path_count > 0; path_count--) {
        free(paths[path_count - 1].bytes);
        paths[path_count - 1] = (text_t){0};
    }
    int result = folder.bytes ? nftw(folder.bytes, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : 0;
    free(folder.bytes);
    folder = (text_t){0};
    return result;
}

static struct CMUnitTest tests[TESTS_MAX];
static size_t test_count;

void arena_register(struct CMUnitTest test, const char *name) {
    if (test_count == TESTS_MAX) {
        abort();
    }
    test.name = name;
    test.setup_func = set_up;
    test.teardown_func = tear_down;
    tests[test_count++] = test;
}

int main(void) {
    return _cmocka_run_group_tests(program_invocation_short_name, tests, test_count, NULL, NULL) >
           0;
}
