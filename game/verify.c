#include "verify.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/file.h"
#include "store/guard.h"
#include "store/json.h"
#include "store/playback.h"

enum {
    DRAWS_MAX = 20000,
    // A child exits with this plus its status, so that a sanitizer's exit 1 is not a desync.
    CHILD_EXIT_BASE = 100,
    EXIT_CRASHED = 4,
};

static const char *const status_names[] = {"ok", "desync", "unreadable", "incompatible"};

// What was learnt of one file.
typedef struct {
    const char *file;
    replay_t *replay;
    playback_t *playback;
    status_t status;
    problem_t problem;
    checkpoint_t last;
    char *state;
    sim_t to_draw;
    text_t draws;
    int draw_count;
} verdict_t;

static void note_draw(void *user, const rng_site_t *site, int64_t value) {
    verdict_t *verdict = user;
    if (verdict->draw_count < DRAWS_MAX) {
        text_printf(&verdict->draws,
                    "%s{\"file\":\"%s\",\"line\":%d,\"function\":\"%s\",\"value\":\"%" PRId64 "\"}",
                    verdict->draw_count++ ? "," : "", site->file, site->line, site->function,
                    value);
    }
}

// A step past the end of the file stands for its last.
static bool names_step(verify_step_t named, uint32_t step, const replay_t *replay) {
    return named.set && step == (named.step < replay->last_step ? named.step : replay->last_step);
}

static bool lies_ahead(verify_step_t named, uint32_t step) {
    return named.set && named.step > step;
}

// Returns the tracer for a step that is about to be played.
static rng_tracer_t before_step(const verify_desc_t *desc, verdict_t *verdict, uint32_t step) {
    if (names_step(desc->break_at, step, verdict->replay)) {
        raise(SIGTRAP);
    }
    return names_step(desc->trace_at, step, verdict->replay) ? (rng_tracer_t){note_draw, verdict}
                                                             : (rng_tracer_t){0};
}

static void play(const verify_desc_t *desc, verdict_t *verdict) {
    playback_t *playback = playback_new(verdict->replay, before_step(desc, verdict, 0));
    const sim_t *sim = playback_sim(playback);
    for (uint32_t step = 0;; step++) {
        if (names_step(desc->dump_at, step, verdict->replay)) {
            verdict->state = dump_json(sim);
            sim_copy(&verdict->to_draw, sim);
        }
        bool wanted = !playback_mismatch(playback) || lies_ahead(desc->dump_at, step) ||
                      lies_ahead(desc->trace_at, step) || lies_ahead(desc->break_at, step);
        if (!wanted || step == verdict->replay->last_step) {
            break;
        }
        playback_trace(playback, before_step(desc, verdict, step + 1));
        if (!playback_advance(playback)) {
            break;
        }
    }
    guard_audit(sim);
    verdict->playback = playback;
    verdict->last = sim_checkpoint(sim, playback_step(playback));
    if (playback_mismatch(playback)) {
        verdict->status = STATUS_DESYNC;
    } else if (playback_problem(playback)) {
        verdict->problem = *playback_problem(playback);
        verdict->status = verdict->problem.status;
    }
}

static void add_checkpoint(text_t *line, const checkpoint_t *checkpoint) {
    char json[CHECKPOINT_JSON_MAX];
    text_add_bytes(line, json, checkpoint_json(checkpoint, json));
}

static void add_sections(text_t *line, const mismatch_t *mismatch, const char *quote) {
    const char *comma = "";
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        if (mismatch->differs[section]) {
            text_printf(line, "%s%s%s%s", comma, quote, section_names[section], quote);
            comma = ", ";
        }
    }
}

static void add_mismatch(text_t *line, const mismatch_t *mismatch, const replay_t *replay) {
    replay_line_t source = replay->steps[mismatch->actual.step].checkpoint;
    text_printf(line, "{\"step\":%" PRIu32 ",\"turn\":%d,\"line\":%" PRIu32 ",\"sections\":[",
                mismatch->actual.step, mismatch->expected.turn, source.number);
    add_sections(line, mismatch, "\"");
    text_add(line, "],\"expected\":");
    add_checkpoint(line, &mismatch->expected);
    text_add(line, ",\"actual\":");
    add_checkpoint(line, &mismatch->actual);

    char *description = mismatch_describe(mismatch);
    text_add(line, ",\"differences\":[");
    char *rest = NULL;
    for (char *one = strtok_r(description, "\n", &rest); one; one = strtok_r(NULL, "\n", &rest)) {
        text_add(line, one == description ? "" : ",");
        text_add_quoted(line, one);
    }
    text_add(line, "]}");
    free(description);
}

static void begin_json(text_t *line, const char *file, const char *status, const char *error) {
    text_add(line, "{\"file\":");
    text_add_quoted(line, file);
    text_printf(line, ",\"status\":\"%s\"", status);
    if (error) {
        text_add(line, ",\"error\":");
        text_add_quoted(line, error);
    }
}

static void add_json(text_t *line, const verify_desc_t *desc, const verdict_t *verdict) {
    begin_json(line, verdict->file, status_names[verdict->status],
               verdict->status > STATUS_DESYNC ? verdict->problem.text : NULL);
    if (!verdict->replay) {
        text_add(line, ",\"last\":null,\"mismatch\":null}\n");
        return;
    }
    if (verdict->replay->torn_line) {
        text_printf(line, ",\"torn_line\":%" PRIu32, verdict->replay->torn_line);
    }
    text_add(line, ",\"last\":");
    add_checkpoint(line, &verdict->last);
    text_add(line, ",\"mismatch\":");
    if (verdict->status == STATUS_DESYNC) {
        add_mismatch(line, playback_mismatch(verdict->playback), verdict->replay);
    } else {
        text_add(line, "null");
    }
    if (verdict->state) {
        text_printf(line, ",\"state\":%s", verdict->state);
    }
    if (desc->trace_at.set) {
        text_printf(line, ",\"draws\":[%s]", verdict->draw_count ? verdict->draws.bytes : "");
    }
    if (verdict->state && desc->screen_json) {
        char *screen = desc->screen_json(&verdict->to_draw);
        text_printf(line, ",\"screen\":%s", screen);
        free(screen);
    }
    text_add(line, "}\n");
}

static void add_prose(text_t *lines, const verify_desc_t *desc, const verdict_t *verdict) {
    const replay_t *replay = verdict->replay;
    const mismatch_t *mismatch = playback_mismatch(verdict->playback);
    text_add(lines, verdict->file);
    text_make_printable(lines->bytes);
    if (mismatch) {
        text_printf(lines, ":%" PRIu32 ": desync at turn %d (step %" PRIu32 "): ",
                    replay->steps[mismatch->actual.step].checkpoint.number, mismatch->expected.turn,
                    mismatch->actual.step);
        add_sections(lines, mismatch, "");
        char *description = mismatch_describe(mismatch);
        char *rest = NULL;
        for (char *one = strtok_r(description, "\n", &rest); one;
             one = strtok_r(NULL, "\n", &rest)) {
            text_printf(lines, "\n  %s", one);
        }
        text_add(lines, "\n");
        free(description);
    } else {
        uint32_t checked = 0;
        for (uint32_t step = 0; step <= replay->last_step; step++) {
            checked += replay->steps[step].checkpoint.text != NULL;
        }
        text_printf(lines, ": ok: %" PRIu32 " steps to turn %d, %" PRIu32 " checkpoints\n",
                    verdict->last.step, verdict->last.turn, checked);
    }
    if (verdict->state) {
        text_printf(lines, "state: %s\n", verdict->state);
    }
    if (desc->trace_at.set) {
        text_printf(lines, "draws: [%s]\n", verdict->draw_count ? verdict->draws.bytes : "");
    }
}

static void print_and_free(text_t *text) {
    file_write_all(STDOUT_FILENO, text->bytes, text->length);
    free(text->bytes);
}

static status_t verify_file(const verify_desc_t *desc, const char *file) {
    verdict_t verdict = {.file = file};
    verdict.replay = replay_read(file, &verdict.problem);
    verdict.status = verdict.problem.status;
    if (verdict.replay && verdict.replay->torn_line) {
        problem_t warning;
        problem_set(&warning, STATUS_OK,
                    "%s:%" PRIu32 ": warning: the last line is cut short, and left out.", file,
                    verdict.replay->torn_line);
        fprintf(stderr, "%s\n", warning.text);
    }
    if (verdict.replay) {
        play(desc, &verdict);
    }

    text_t output = {0};
    if (verdict.status > STATUS_DESYNC) {
        fprintf(stderr, "%s\n", verdict.problem.text);
    }
    if (desc->json) {
        add_json(&output, desc, &verdict);
    } else if (verdict.replay && verdict.status <= STATUS_DESYNC) {
        add_prose(&output, desc, &verdict);
    }
    print_and_free(&output);

    free(verdict.state);
    free(verdict.draws.bytes);
    sim_free(&verdict.to_draw);
    playback_destroy(verdict.playback);
    replay_destroy(verdict.replay);
    return verdict.status;
}

static int report_crash(const verify_desc_t *desc, const char *file, int wait_status) {
    problem_t crash;
    if (WIFSIGNALED(wait_status)) {
        problem_set(&crash, STATUS_OK, "%s: crashed the game: signal %d (%s).", file,
                    WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
    } else {
        problem_set(&crash, STATUS_OK, "%s: crashed the game: exit code %d.", file,
                    WEXITSTATUS(wait_status));
    }
    fprintf(stderr, "%s\n", crash.text);
    if (desc->json) {
        text_t line = {0};
        begin_json(&line, file, "crash", crash.text);
        text_add(&line, ",\"last\":null,\"mismatch\":null}\n");
        print_and_free(&line);
    }
    return EXIT_CRASHED;
}

// The parent plays nothing, so each file meets a process as fresh as one just started.
static int verify_in_child(const verify_desc_t *desc, const char *file) {
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // whoever kills a hung verifier means this one too
        // Not exit(): the libraries' destructors would cost as much as a hundred turns.
        _exit(getppid() == parent ? CHILD_EXIT_BASE + (int)verify_file(desc, file) : EXIT_CRASHED);
    }
    int wait_status = 0;
    while (child < 0 || waitpid(child, &wait_status, 0) < 0) {
        if (errno != EINTR) {
            perror("comedown: cannot run a process to verify in");
            return STATUS_UNREADABLE;
        }
    }
    int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) - CHILD_EXIT_BASE : -1;
    return status >= STATUS_OK && status <= STATUS_INCOMPATIBLE
               ? status
               : report_crash(desc, file, wait_status);
}

int verify_main(const verify_desc_t *desc) {
    // A crash or a desync is a finding, and must not hide behind a file that could not be played.
    static const int gravity[] = {[STATUS_INCOMPATIBLE] = 1,
                                  [STATUS_UNREADABLE] = 2,
                                  [STATUS_DESYNC] = 3,
                                  [EXIT_CRASHED] = 4};
    fflush(NULL);
    if (desc->file_count == 1) {
        return (int)verify_file(desc, desc->files[0]);
    }
    signal(SIGCHLD, SIG_DFL); // inherited as ignored, it would leave no child to wait for
    int worst = STATUS_OK;
    for (int i = 0; i < desc->file_count; i++) {
        int code = verify_in_child(desc, desc->files[i]);
        worst = gravity[code] > gravity[worst] ? code : worst;
    }
    return worst;
}
