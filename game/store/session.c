#include "store/session.h"

#include "sim/memory.h"
#include "store/file.h"
#include "store/guard.h"
#include "store/parse.h"
#include "store/recorder.h"
#include "store/save.h"

struct session {
    session_desc_t desc;
    sim_t sim;
    uint32_t step;
    recorder_t recorder;
};

session_t *session_new(const session_desc_t *desc) {
    session_t *session = memory_zeroed(1, sizeof *session);
    session->desc = *desc;
    sim_start(&session->sim, desc->seed, desc->invincible);
    return session;
}

void session_destroy(session_t *session) {
    if (session) {
        session_close(session);
        sim_free(&session->sim);
        free(session);
    }
}

static void record_checkpoint(session_t *session) {
    recorder_add_checkpoint(&session->recorder, &session->sim, session->step,
                            session->desc.full_checkpoints);
    if (!session->desc.batch_writes) {
        recorder_flush(&session->recorder);
    }
}

static void record_start(session_t *session) {
    recorder_add_header(&session->recorder, session->desc.seed, session->desc.invincible);
    record_checkpoint(session);
    recorder_flush(&session->recorder);
}

bool session_record(session_t *session, const char *path, problem_t *problem) {
    recorder_close(&session->recorder);
    if (!recorder_open(&session->recorder, path, problem)) {
        return false;
    }
    record_start(session);
    return !session_take_warning(session, problem);
}

void session_close(session_t *session) {
    recorder_close(&session->recorder);
    guard_audit(&session->sim);
}

void session_flush(session_t *session) {
    recorder_flush(&session->recorder);
}

static bool restart(session_t *session, uint64_t seed, bool invincible, const char *path,
                    problem_t *problem) {
    recorder_t next = {0};
    if (path && !recorder_open(&next, path, problem)) {
        return false;
    }
    session_close(session);
    session->recorder = next;
    session->desc.seed = seed;
    session->desc.invincible = invincible;
    session->step = 0;
    sim_start(&session->sim, seed, invincible);
    record_start(session);
    return true;
}

bool session_reset(session_t *session, uint64_t seed, const char *path, problem_t *problem) {
    return restart(session, seed, session->desc.invincible, path, problem);
}

bool session_take_over(session_t *session, const replay_t *replay, uint32_t steps, const char *path,
                       problem_t *problem) {
    if (!restart(session, replay->seed, replay->invincible, path, problem)) {
        return false;
    }
    for (uint32_t step = 1; step <= steps && step <= replay->last_step; step++) {
        if (!replay_apply(replay, step, &session->sim, problem)) {
            return false;
        }
        const replay_line_t *line = &replay->steps[step].line;
        recorder_add_line(&session->recorder, line->text, line->length);
        session->step++;
        record_checkpoint(session);
    }
    return true;
}

void session_command(session_t *session, command_t command) {
    // The command is in the file before it runs, so that a crash leaves a replay that repeats it.
    recorder_add_command(&session->recorder, command);
    recorder_flush_from(&session->recorder, session->desc.write_block);
    guard_step(&session->sim, command);
    session->step++;
    record_checkpoint(session);
}

void session_note_key(session_t *session, const char *key, uint32_t delay_ms, int width,
                      int height) {
    if (session->desc.full_checkpoints) {
        recorder_add_note(&session->recorder, key, delay_ms, width, height);
        recorder_flush(&session->recorder);
    }
}

bool session_load(session_t *session, const char *path, problem_t *problem) {
    guard_audit(&session->sim);
    text_t save = {0};
    bool loaded = file_read(path, &save, problem) &&
                  save_parse(&session->sim, save.bytes, save.length, path, problem);
    if (loaded) {
        recorder_add_load(&session->recorder, save.bytes + parse_bom(save.bytes, save.length));
        session->step++;
        record_checkpoint(session);
        recorder_flush(&session->recorder);
    }
    free(save.bytes);
    return loaded;
}

bool session_save(const session_t *session, const char *path, problem_t *problem) {
    return save_write(&session->sim, path, problem);
}

void session_restore(session_t *session, const sim_t *sim, uint32_t step) {
    recorder_close(&session->recorder);
    sim_copy(&session->sim, sim);
    session->step = step;
}

const sim_t *session_sim(const session_t *session) {
    return &session->sim;
}

uint32_t session_step(const session_t *session) {
    return session->step;
}

checkpoint_t session_checkpoint(const session_t *session) {
    return sim_checkpoint(&session->sim, session->step);
}

void session_trace(session_t *session, rng_tracer_t tracer) {
    sim_trace(&session->sim, tracer);
}

bool session_take_warning(session_t *session, problem_t *problem) {
    if (!session->recorder.failed) {
        return false;
    }
    *problem = session->recorder.failure;
    session->recorder.failed = false;
    return true;
}
