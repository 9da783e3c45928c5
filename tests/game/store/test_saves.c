#include "../arena.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/parse.h"
#include "store/save.h"

#define FROZEN "tests/game/store/frozen/save-v1.json"

static problem_t problem;

static bool load_text(sim_t *sim, const char *text) {
    return save_parse(sim, text, strlen(text), "a.json", &problem);
}

static void assert_same_save(const sim_t *a, const sim_t *b) {
    text_t texts[] = {save_text(a), save_text(b)};
    assert_true(strcmp(texts[0].bytes, texts[1].bytes) == 0);
    free(texts[0].bytes);
    free(texts[1].bytes);
}

// Random play seldom gets a companion, a friend or a full pocket, so some games are given them.
static void start_game(sim_t *sim, uint64_t seed) {
    sim_start(sim, seed, seed % 4 != 0);
    if (seed % 2) {
        sim->player.will = WILL_MAX;
        put_companion(sim, (bonus_t)(1 + seed % 3), AT(0, 20));
        carry(sim, ITEM_STRONG_DOSE, 60);
        carry(sim, ITEM_DOSE, 65);
        carry(sim, ITEM_DOSE, 20);
    }
}

TEST(a_game_saved_at_any_turn_plays_on_as_if_unbroken) {
    const char *path = scratch("save");
    sim_t loaded = {0};
    rng_t rng = {0};
    for (uint64_t seed = 0; seed < 12; seed++) {
        start_game(sim, seed);
        for (int step = 0, next_save = 0; step < 300; step++) {
            if (step == next_save) {
                next_save += RNG_RANGE(&rng, 1, step < 20 ? 15 : 150);
                if (RNG_RANGE(&rng, 0, 1)) {
                    sim_free(&loaded); // fresh, or else used by the game so far
                }
                unlink(path);
                assert_true(save_write(sim, path, &problem));
                assert_true(save_read(&loaded, path, &problem));
                assert_same_save(sim, &loaded);
            }
            command_t command = random_command(sim, &rng);
            play(sim, command);
            play(&loaded, command);
            assert_same_game(sim, &loaded);
        }
    }
    sim_free(&loaded);
}

TEST(a_load_never_serves_a_copy_from_memory) {
    const char *path = scratch("save");
    assert_true(save_read(sim, FROZEN, &problem));
    char *text = read_file(FROZEN);
    write_file(path, text);
    struct stat before;
    assert_int_equal(stat(path, &before), 0);
    assert_true(save_read(sim, path, &problem));

    char *edited = replace_first(text, "\"tolerance\": 17", "\"tolerance\": 71");
    write_file(path, edited); // the same file, size and time
    assert_int_equal(
        utimensat(AT_FDCWD, path, (struct timespec[]){before.st_atim, before.st_mtim}, 0), 0);
    assert_true(save_read(sim, path, &problem));
    assert_int_equal(sim->player.tolerance, 71);
    unlink(path);
    assert_false(save_read(sim, path, &problem));
    free(text);
    free(edited);
}

TEST(no_field_keeps_its_value_from_before_a_load) {
    sim_t defaults = {0};
    sim_start(&defaults, 0, false);
    text_t save = save_text(&defaults);
    assert_true(save_read(sim, FROZEN, &problem));
    sim->player.high_streak = 5;
    sim_end(sim, ENDING_VICTORY, CREATURE_HUNGER);
    assert_true(load_text(sim, save.bytes));
    assert_same_save(sim, &defaults);
    assert_same_game(sim, &defaults);
    assert_int_equal(sim->event_count, 0);
    free(save.bytes);
    sim_free(&defaults);
}

TEST(an_editor_may_reindent_reorder_relabel_and_add_crlf_or_a_bom) {
    static const char *const edits[][2] = {
        {"\n", "\r\n"},
        {"  ", "\t"},
        {"\n", ""},
        {"\n", " \n\n"},
        {"\"@", "\"@Other_"},
        {"{\n  \"format\"", "\xef\xbb\xbf{\"format\""},
        {"\"stun\": 4,\n    \"panic\": 5", "\"panic\": 5, \"stun\": 4"},
        {"c0ffee", "C0FFEE"},
    };
    char *text = read_file(FROZEN);
    sim_t original = {0};
    assert_true(load_text(&original, text));
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        char *edited = replace_all(text, edits[i][0], edits[i][1]);
        assert_true(load_text(sim, edited));
        assert_same_save(sim, &original);
        free(edited);
    }
    sim_free(&original);
    free(text);
}

// clang-format off
static const char *const mistakes[][3] = {
    // Mistyped
    {"\"will\": 6", "\"will\": \"6\"", "player.will: expected a whole number from 0 to 6"},
    {"\"turn\": 1234", "\"turn\": 1.5", "turn: expected a whole number"},
    {"\"18446744073709551614\"", "18446744073709551614", "rng: expected a string of digits"},
    {"\"invincible\": true", "\"invincible\": 1", "cheats.invincible: expected true or false"},
    {"\"sober\"", "\"Sober\"", "player.mind_state: expected \"withdrawal\", \"sober\" or \"high\""},
    {"\"sober\"", "\"sober\\u0000\"", "broken after the field \"mind_state\""},
    {"\"sober\"", "\"sober\\unless\"", "broken after the field \"mind_state\""},
    {"\"route\": \"\"", "\"route\": \"5\"", "creatures[0].route: expected"},
    {"\"lit\": \"0", "\"lit\": \"", "chunks[0].lit: expected 32 groups"},
    {"\"items\": []", "\"items\": {}", "chunks[0].items: expected a list"},
    {"\"items\": []", "\"items\": [7]", "chunks[0].items[0]: expected an object"},
    {"\"stun\"", "\"stunn\"", "player.stun: missing"},
    {"\"stun\"", "\"gold\": 1, \"stun\"", "player.gold: no such field"},
    {"\"turn\"", "\"turn\": 1, \"turn\"", "turn: no such field, or it is given twice"},
    {"\"comedown-save\"", "\"other\"", "format: expected"},
    {"\"version\": 1", "\"version\": \"1\"", "version: expected"},
    {"\n}\n", "\n} x", "broken"},
    // Out of range
    {"\"will\": 6", "\"will\": 7", "player.will: expected a whole number from 0 to 6, found 7"},
    {"\"mind_half_points\": 23", "\"mind_half_points\": 41", "player.mind_half_points: expected"},
    {"\"x\": 1,", "\"x\": 1e300,", "player.x: expected"},
    {"\"18446744073709551615\"", "\"18446744073709551616\"", "seed: expected"},
    {"\"kind\": \"anxiety\"", "\"kind\": \"nobody\"", "creatures[0].kind: expected"},
    // Dangling
    {"\"companion\": \"@6\"", "\"companion\": \"@99\"", "companion: expected null or the label"},
    {"\"friend\": \"@7\"", "\"friend\": \"@8\"", "friend: expected null or the label of a friend"},
    {"\"friend\": \"@7\"", "\"friend\": null", "is not the one that `friend` names"},
    {"\"label\": \"@2\"", "\"label\": \"@1\"", "creatures.label: two creatures have \"@1\""},
    {"\"label\": \"@2\"", "\"label\": \"2\"", "creatures[1].label: expected"},
    // Impossible
    {"\"x\": 1,\n    \"y\": -1", "\"x\": 0, \"y\": 20", "player.x and player.y (0, 20) are inside a tree"},
    {"\"x\": 1,\n    \"y\": -1", "\"x\": -9, \"y\": -7", "player.x and player.y (-9, -7) are on a creature"},
    {"\"x\": 1,", "\"x\": 500,", "player.x and player.y (500, -1) are in no chunk"},
    {"\"x\": -5,\n      \"y\": -8", "\"x\": -9, \"y\": -7", "shares its cell"},
    {"\"home_x\": -5", "\"home_x\": -9", "has the home_x, home_y of another"},
    {"\"home_x\": -5", "\"home_x\": -500", "has its home_x, home_y in no chunk"},
    {"\"route\": \"\"", "\"route\": \"88888888888888888888888888\"", "has a route that leaves"},
    {"\"summons_x\": 1", "\"summons_x\": 999999", "summons_x"},
    {"\"x\": -32", "\"x\": -31", "chunks[0]: x and y must be multiples of 32"},
    {"\"x\": -32", "\"x\": 0", "chunks[1]: an earlier chunk has the same x and y"},
    {"\"y\": 10", "\"y\": 40", "chunks.items: the food at x 0, y 40 is outside its chunk"},
    {"\"kind\": \"strong-dose\"", "\"kind\": \"food\"", "player.doses"},
};
// clang-format on

TEST(a_bad_save_is_refused_by_its_field_and_changes_nothing) {
    char *text = read_file(FROZEN);
    sim_t before = {0};
    sim_copy(&before, sim);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        char *edited = replace_first(text, mistakes[i][0], mistakes[i][1]);
        if (load_text(sim, edited)) {
            fail_msg("%s was accepted", mistakes[i][1]);
        }
        assert_int_equal(problem.status, STATUS_UNREADABLE);
        assert_contains(problem.text, mistakes[i][2]);
        assert_same_game(sim, &before);
        free(edited);
    }
    sim_free(&before);
    free(text);
}

TEST(a_save_that_is_cut_anywhere_is_refused) {
    char *text = read_file(FROZEN);
    for (size_t length = strlen(text) - 2; length > 37; length -= 37) {
        text[length] = '\0';
        assert_false(load_text(sim, text));
        assert_int_equal(problem.status, STATUS_UNREADABLE);
        assert_contains(problem.text, "cut short or broken after the field \"");
    }
    assert_false(load_text(sim, ""));
    assert_contains(problem.text, "a.json:1: empty");
    free(text);
}

TEST(a_newer_save_is_refused_as_such) {
    assert_false(load_text(sim, "{\"format\": \"comedown-save\", \"version\": 999}"));
    assert_int_equal(problem.status, STATUS_INCOMPATIBLE);
    assert_contains(problem.text, "version 999");
}

// Made-up steps. The second undoes the first, so only both, once and in order, leave a save whole.
static const char *hide_turn(cJSON *save) {
    cJSON *turn = cJSON_DetachItemFromObject(save, "turn");
    cJSON_AddItemToObject(save, "hidden", turn);
    return turn ? NULL : "there is no turn";
}

static const char *restore_next_turn(cJSON *save) {
    cJSON *turn = cJSON_DetachItemFromObject(save, "hidden");
    if (!turn) {
        return "there is no hidden turn";
    }
    cJSON_AddNumberToObject(save, "turn",
                            turn->valuedouble + parse_member(save, "version")->valuedouble);
    cJSON_Delete(turn);
    return NULL;
}

static bool climb_from(sim_t *sim, int version) {
    const ladder_t ladder = {.top = 3, .steps = (ladder_step_t[]){hide_turn, restore_next_turn}};
    text_t text = save_text(sim);
    cJSON *save = cJSON_Parse(text.bytes);
    cJSON_SetNumberValue(parse_member(save, "version"), version);
    bool loaded = save_from_json(sim, save, &ladder, "a.json", &problem);
    cJSON_Delete(save);
    free(text.bytes);
    return loaded;
}

TEST(a_save_climbs_the_ladder_from_its_own_version) {
    assert_true(climb_from(sim, 3));
    assert_int_equal(sim->turn, 0);
    assert_true(climb_from(sim, 1));
    assert_int_equal(sim->turn, 2); // the version that the second step saw
    assert_false(climb_from(sim, 2));
    assert_contains(problem.text, "from version 2 to 3: there is no hidden turn");
    assert_false(climb_from(sim, 4));
    assert_int_equal(problem.status, STATUS_INCOMPATIBLE);
}

TEST(a_full_disk_leaves_the_previous_save_and_no_litter) {
    const char *path = scratch("save");
    write_file(path, "previous");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE,
              &(struct rlimit){1000, limit.rlim_max}); // writes fail as on a full disk
    bool written = save_write(sim, path, &problem);
    setrlimit(RLIMIT_FSIZE, &limit);

    assert_false(written);
    assert_contains(problem.text, "cannot write it");
    char *text = read_file(path);
    assert_string_equal(text, "previous");
    free(text);
    glob_t files;
    assert_int_equal(glob(scratch("*"), 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 1);
    globfree(&files);
}

static void kill_self(int number) {
    (void)number;
    raise(SIGKILL);
}

TEST(a_kill_in_the_middle_of_a_write_leaves_the_previous_save) {
    const char *path = scratch("save");
    assert_true(save_write(sim, path, &problem));
    sim->turn = 7;
    for (rlim_t bytes = 0; bytes <= 20000; bytes += 10000) {
        pid_t child = fork();
        if (child == 0) { // dies after writing so many bytes
            signal(SIGXFSZ, kill_self);
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
            _exit(save_write(sim, path, &problem));
        }
        int status = 0;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        sim_t loaded = {0};
        assert_true(save_read(&loaded, path, &problem));
        assert_int_equal(loaded.turn, 0);
        sim_free(&loaded);
    }
}

TEST(a_save_keeps_the_link_and_the_mode_of_the_file_that_it_replaces) {
    const char *path = scratch("save");
    const char *link = scratch("link");
    write_file(path, "previous");
    assert_int_equal(chmod(path, 0600) + symlink(path, link), 0);
    assert_true(save_write(sim, link, &problem));
    assert_true(save_read(sim, path, &problem));
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_false(save_write(sim, scratch("."), &problem));
    assert_contains(problem.text, "not a regular file");
}
