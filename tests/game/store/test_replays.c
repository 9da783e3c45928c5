#include "../arena.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/json.h"
#include "store/paths.h"
#include "store/playback.h"
#include "store/session.h"

#define HEADER "{\"version\":1,\"rules\":1,\"seed\":\"7\"}\n"

static problem_t problem;

static void play_randomly(session_t *session, int steps) {
    rng_t rng = {.state = session_step(session)};
    for (int i = 0; i < steps; i++) {
        session_note_key(session, "Shift+\"", 120, 80, 24);
        session_command(session, random_command(session_sim(session), &rng));
    }
}

// Records a sitting with a load in its middle. Leaves its end in `sim`, and returns its text.
static char *record(sim_t *sim, session_desc_t desc, int steps) {
    const char *path = scratch("recorded");
    const char *save = scratch("save");
    unlink(path);
    session_t *session = session_new(&desc);
    assert_true(session_record(session, path, &problem));
    play_randomly(session, steps / 4);
    assert_true(session_save(session, save, &problem));
    play_randomly(session, steps / 4);
    assert_true(session_load(session, save, &problem));
    unlink(save);
    play_randomly(session, steps - steps / 4 * 2 - 1);
    sim_copy(sim, session_sim(session));
    session_destroy(session);
    return read_file(path);
}

typedef struct {
    replay_t *replay;
    playback_t *playback;
} played_t;

// Takes ownership of the text, and plays it to its end.
static played_t play_text(char *text) {
    played_t played = {.replay = replay_parse("a.replay", text, strlen(text), &problem)};
    free(text);
    if (played.replay) {
        played.playback = playback_new(played.replay, (rng_tracer_t){0});
        playback_seek(played.playback, UINT32_MAX);
        problem =
            playback_problem(played.playback) ? *playback_problem(played.playback) : (problem_t){0};
    }
    return played;
}

static void put_away(played_t played) {
    playback_destroy(played.playback);
    replay_destroy(played.replay);
}

static void assert_ends_as(char *text, const sim_t *sim, uint32_t steps) {
    played_t played = play_text(text);
    assert_string_equal(problem.text, "");
    assert_null(playback_mismatch(played.playback));
    assert_int_equal(playback_step(played.playback), steps);
    assert_same_game(playback_sim(played.playback), sim);
    put_away(played);
}

TEST(a_sitting_with_deaths_new_games_and_a_load_replays) {
    static const uint64_t seeds[] = {0, 1, (UINT64_C(1) << 53) + 1, UINT64_MAX};
    for (int i = 0; i < 4; i++) {
        session_desc_t desc = {.seed = seeds[i],
                               .invincible = i == 3,
                               .full_checkpoints = i == 1,
                               .batch_writes = i == 2};
        char *text = record(sim, desc, 300);
        assert_int_equal(strstr(text, "new-game") == NULL, desc.invincible);
        assert_int_equal(strstr(text, "\"delay_ms\":120,\"screen\":[80,24]") != NULL,
                         desc.full_checkpoints);
        assert_ends_as(text, sim, 300);
    }
}

TEST(a_step_takes_at_most_200_bytes_even_late_and_far) {
    checkpoint_t late = {
        .step = 9999999, .turn = 9999999, .player = {-999999, -999999}, .chunks = 999999};
    char line[CHECKPOINT_JSON_MAX];
    size_t length = checkpoint_json(&late, line) + 1;
    assert_true(length + strlen("{\"command\":\"use-cardinal-dose\"}\n") <= 200);

    const char *path = scratch("replay");
    session_t *session = session_new(&(session_desc_t){.invincible = true});
    assert_true(session_record(session, path, &problem));
    play_randomly(session, 500);
    session_destroy(session);
    char *text = read_file(path);
    assert_in_range(strlen(text) / 500, 100, 200);
    free(text);
}

TEST(a_file_of_commands_alone_plays) {
    sim_start(sim, 7, false);
    play(sim, COMMAND_EAST);
    play(sim, COMMAND_SOUTH);
    assert_ends_as(strdup(HEADER "{\"command\":\"east\"}\n { \"command\" : \"south\" }"), sim, 2);
}

TEST(crlf_a_bom_blank_lines_and_spaces_read_as_clean) {
    static const char *const edits[][2] = {
        {"\n", "\r\n"},
        {"\n", "\n\n \t\n"},
        {"\":", "\" : "},
        {"{\"format\":\"comedown-replay", "\xef\xbb\xbf{\"format\":\"comedown-replay"}};
    char *text = record(sim, (session_desc_t){.full_checkpoints = true}, 20);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_ends_as(replace_all(text, edits[i][0], edits[i][1]), sim, 20);
    }
    free(text);
}

TEST(a_torn_last_line_is_left_out_and_the_rest_verifies) {
    char *text = record(sim, (session_desc_t){0}, 8);
    size_t length = strlen(text);
    for (size_t cut = 1; cut < 200; cut += 3) {
        played_t played = play_text(strndup(text, length - cut));
        bool whole = text[length - cut] == '\n' || text[length - cut - 1] == '\n';
        assert_string_equal(problem.text, "");
        assert_int_equal(played.replay->torn_line == 0, whole);
        assert_null(playback_mismatch(played.playback));
        assert_in_range(playback_step(played.playback), 7, 8);
        put_away(played);
    }
    free(text);
}

// clang-format off
static const struct {
    const char *text;
    status_t status;
    const char *message;
} bad_replays[] = {
    {"", 2, "a.replay:1: empty"},
    {"\r\n\n", 2, "a.replay:1: empty"},
    {"\x89PNG\r\n", 2, "a.replay:1: not a comedown replay"},
    {"{\"version\":\"1.0\",\"name\":\"other\"}\n", 2, "a.replay:1: not a comedown replay"},
    {"{\n  \"format\": \"comedown-save\",\n", 2, "use --load"},
    {"{\"version\":1,\"rules\":1,\"seed\":7}\n", 2, "a.replay:1: seed: expected a string"},
    {"{\"version\":1,\"rules\":1,\"seed\":\"-1\"}\n", 2, "seed: expected"},
    {"{\"version\":1,\"rules\":1,\"seed\":\"7\",\"cheats\":{\"god\":true}}\n", 2, "cheats: expected"},
    {"{\"version\":1,\"rules\":0,\"seed\":\"7\"}\n", 3, "rules v0, but this build has v"},
    {"{\"format\":\"comedown-replay\",\"version\":99}\n", 3, "version 99"},
    {HEADER "\n{\"command\":\"fly\"}\n", 2, "a.replay:3: command: expected"},
    {HEADER "{\"command\":\"east\"} x\n", 2, "a.replay:2: not a JSON object"},
    {HEADER "{\"command\":\"east\\u0000\"}\n", 2, "a.replay:2: not a JSON object"},
    {HEADER "{\"command\":\"east\\u00zz\"}\n", 2, "a.replay:2: not a JSON object"},
    {HEADER "{\"command\":\"C:\\\\u0000\"}\n", 2, "a.replay:2: command: expected"},
    {HEADER "{\"comand\":\"east\"}\n", 2, "a.replay:2: expected a \"command\""},
    {HEADER "{\"step\":0,\"tu\n{\"command\":\"east\"}\n", 2, "a.replay:2: not a JSON object"},
    {HEADER "{\"step\":0}\n", 2, "a.replay:2: turn: expected"},
    {HEADER "{\"step\":0,\"turn\":0,\"player\":[0,0],\"chunks\":4}\n", 2, "a.replay:2: digest"},
    {HEADER "{\"step\":0}\n{\"step\":1}\n", 2, "a.replay:3: a second checkpoint"},
    {HEADER "{\"load\":{\"format\":\"comedown-save\",\"version\":1}}\n", 2, "a.replay:2: seed: missing"},
    {HEADER "{\"load\":{\"format\":\"comedown-save\",\"version\":99}}\n", 3, "a.replay:2: version"},
};
// clang-format on

TEST(a_bad_replay_is_refused_by_file_line_and_cause) {
    for (size_t i = 0; i < COUNT_OF(bad_replays); i++) {
        put_away(play_text(strdup(bad_replays[i].text)));
        assert_contains(problem.text, bad_replays[i].message);
        assert_int_equal(problem.status, bad_replays[i].status);
    }
    assert_null(replay_read(scratch("missing\x1b[2J"), &problem));
    assert_contains(problem.text, "missing?[2J: cannot read it: No such file");
    assert_null(replay_read("/dev/zero", &problem));
    assert_contains(problem.text, "/dev/zero:1: not a comedown replay");
}

static void assert_desync(char *text, uint32_t step, section_t section, const char *difference) {
    played_t played = play_text(text);
    const mismatch_t *mismatch = playback_mismatch(played.playback);
    assert_non_null(mismatch);
    assert_int_equal(mismatch->actual.step, step);
    for (section_t other = 0; other < SECTION_COUNT; other++) {
        assert_int_equal(mismatch->differs[other], other == section);
    }
    char *description = mismatch_describe(mismatch);
    assert_contains(description, difference);
    free(description);
    put_away(played);
}

TEST(a_mismatch_names_the_first_step_the_section_and_both_values) {
    char *text = record(sim, (session_desc_t){.full_checkpoints = true}, 20);
    assert_desync(replace_all(text, "\"chunks\":4", "\"chunks\":9"), 0, SECTION_WORLD,
                  "chunks: expected 9, actual 4\n");
    assert_desync(replace_first(text, "\"player\":[0,0]", "\"player\":[0,1]"), 0, SECTION_PLAYER,
                  "player: expected [0,1], actual [0,0]\n");
    assert_desync(replace_first(text, "\"will\":2", "\"will\":5"), 0, SECTION_PLAYER,
                  "player.will: expected 5, actual 2\n");
    assert_desync(replace_first(text, "\"creatures\":{", "\"creatures\":{\"1,1\":[2,2],"), 0,
                  SECTION_CREATURES, "creatures[1,1]: expected [2,2], actual none\n");
    assert_desync(replace_first(text, "\"step\":3,", "\"step\":4,"), 3, SECTION_COUNT,
                  "step: expected 4, actual 3\n");
    memset(strstr(strstr(text, "\"step\":2,"), "\"rng\":\"") + 7, '0', 8);
    assert_desync(text, 2, SECTION_RNG, "digest.rng: expected 00000000, actual ");
}

TEST(seeking_anywhere_gives_the_game_as_it_was) {
    played_t played = play_text(record(sim, (session_desc_t){.invincible = true}, 700));
    static const uint32_t goals[] = {699, 698, 443, 442, 600, 351, 350, 0, 700};
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        playback_seek(played.playback, goals[i]);
        assert_int_equal(playback_step(played.playback), goals[i]);
        mismatch_t mismatch;
        assert_int_equal(mismatch_find(played.replay, goals[i], playback_sim(played.playback),
                                       &mismatch, &problem),
                         STATUS_OK);
    }
    put_away(played);
}

TEST(a_game_taken_over_replays) {
    played_t played = play_text(record(sim, (session_desc_t){.seed = 9, .invincible = true}, 40));
    const char *path = scratch("taken");
    session_t *session = session_new(&(session_desc_t){0});
    assert_true(session_take_over(session, played.replay, 30, path, &problem));
    playback_seek(played.playback, 30);
    assert_same_game(session_sim(session), playback_sim(played.playback));
    play_randomly(session, 5);
    assert_ends_as(read_file(path), session_sim(session), 35);
    session_destroy(session);
    put_away(played);
}

TEST(a_recording_takes_an_empty_file_and_never_overwrites) {
    const char *path = scratch("replay");
    write_file(path, "");
    session_t *session = session_new(&(session_desc_t){.batch_writes = true});
    assert_true(session_record(session, path, &problem));
    play_randomly(session, 3);
    assert_false(session_reset(session, 1, path, &problem));
    assert_contains(problem.text, "never overwrites");
    assert_false(session_load(session, scratch("missing"), &problem));
    play_randomly(session, 3);
    session_flush(session);
    assert_ends_as(read_file(path), session_sim(session), 6);
    session_destroy(session);
}

TEST(a_write_block_holds_commands_back_until_it_is_full_or_closed) {
    const char *path = scratch("replay");
    session_t *session = session_new(&(session_desc_t){.batch_writes = true, .write_block = 4096});
    assert_true(session_record(session, path, &problem));
    play_randomly(session, 3);
    char *early = read_file(path);
    play_randomly(session, 40);
    char *later = read_file(path);
    assert_null(strstr(early, "command"));
    assert_non_null(strstr(later, "command"));
    session_close(session);
    assert_ends_as(read_file(path), session_sim(session), 43);
    free(early);
    free(later);
    session_destroy(session);
}

TEST(a_broken_invariant_aborts_with_the_command_already_in_the_file) {
    const char *path = scratch("replay");
    const char *log = scratch("log");
    pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        session_t *session = session_new(&(session_desc_t){.batch_writes = true});
        if (freopen(log, "w", stderr) && session_record(session, path, &problem)) {
            setbuf(stderr, NULL);
            ((sim_t *)session_sim(session))->player.will = -1;
            session_command(session, COMMAND_EAT);
        }
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    char *text = read_file(log);
    assert_string_equal(
        text, "invariant failed: values stay in range: player.will is -1, outside 0 to 6\n");
    free(text);
    sim_start(sim, 0, false);
    assert_ends_as(read_file(path), sim, 1);
}

TEST(a_full_disk_ends_the_recording_with_one_warning_but_not_the_game) {
    const char *path = scratch("replay");
    session_t *session = session_new(&(session_desc_t){0});
    assert_true(session_record(session, path, &problem));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, limit.rlim_max});
    play_randomly(session, 20);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_true(session_take_warning(session, &problem));
    assert_contains(problem.text, "not recorded");
    assert_false(session_take_warning(session, &problem));
    assert_int_equal(session_step(session), 20);
    session_destroy(session);
    played_t played = play_text(read_file(path));
    assert_string_equal(problem.text, "");
    put_away(played);
}

TEST(each_game_gets_its_own_file_and_the_last_is_linked) {
    setenv("XDG_STATE_HOME", scratch("new/state"), 1);
    assert_null(paths_last_replay(&problem));
    char *paths[] = {paths_new_replay(&problem), paths_new_replay(&problem), NULL};
    assert_string_not_equal(paths[0], paths[1]);
    write_file(paths[1], "second");
    paths[2] = paths_last_replay(&problem);
    char *text = read_file(paths[2]);
    assert_string_equal(text, "second");
    free(text);

    setenv("XDG_STATE_HOME", paths[0], 1);
    assert_null(paths_new_replay(&problem));
    assert_contains(problem.text, "Set XDG_STATE_HOME");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        free(paths[i]);
    }
}
