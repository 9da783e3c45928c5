#include "store/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/memory.h"
#include "store/build_info.h"
#include "store/file.h"
#include "store/json.h"
#include "store/replay.h"

bool recorder_open(recorder_t *recorder, const char *path, problem_t *problem) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: cannot record to it: %s. Choose another path.", path,
                           strerror(errno));
    }
    // The lock keeps two games that start at once from both finding the file empty.
    struct stat status;
    bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    if (regular && ((flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
                    lseek(descriptor, 0, SEEK_END) != 0)) {
        close(descriptor);
        return problem_set(problem, STATUS_UNREADABLE,
                           "%s: already holds something, and a replay never overwrites. Choose "
                           "another path, or remove the file.",
                           path);
    }
    *recorder =
        (recorder_t){.path = memory_copy(path, strlen(path) + 1, 1), .descriptor = descriptor};
    return true;
}

void recorder_add_header(recorder_t *recorder, uint64_t seed, bool invincible) {
    if (!recorder->path) {
        return;
    }
    text_t *line = &recorder->pending;
    text_printf(line,
                "{\"format\":\"" REPLAY_FORMAT "\",\"version\":%d,\"rules\":%d,"
                "\"seed\":\"%" PRIu64 "\",\"cheats\":{\"invincible\":%s},",
                REPLAY_VERSION, RULES_VERSION, seed, invincible ? "true" : "false");
    text_printf(line, "\"build\":{\"name\":\"%s\",\"commit\":\"%s\",\"compiler\":", build_info.name,
                build_info.commit);
    text_add_quoted(line, build_info.compiler);
    text_printf(line, ",\"platform\":\"%s\"}}\n", build_info.platform);
}

void recorder_add_command(recorder_t *recorder, command_t command) {
    if (recorder->path) {
        text_add(&recorder->pending, "{\"command\":\"");
        text_add(&recorder->pending, command_names[command]);
        text_add(&recorder->pending, "\"}\n");
    }
}

void recorder_add_load(recorder_t *recorder, const char *save) {
    if (!recorder->path) {
        return;
    }
    // No string of a save holds a line end, and no line starts inside one.
    text_t *line = &recorder->pending;
    text_add(line, "{\"load\":");
    while (*save) {
        save += strspn(save, " \t\r\n");
        size_t length = strcspn(save, "\r\n");
        text_add_bytes(line, save, length);
        save += length;
    }
    text_add(line, "}\n");
}

void recorder_add_line(recorder_t *recorder, const char *line, size_t length) {
    if (recorder->path) {
        text_add_bytes(&recorder->pending, line, length);
        text_add(&recorder->pending, "\n");
    }
}

void recorder_add_checkpoint(recorder_t *recorder, const sim_t *sim, uint32_t step, bool full) {
    if (!recorder->path) {
        return;
    }
    text_t *line = &recorder->pending;
    checkpoint_t checkpoint = sim_checkpoint(sim, step);
    size_t length = checkpoint_json(&checkpoint, text_reserve(line, CHECKPOINT_JSON_MAX));
    line->length += length - 1; // more may go before the closing brace
    if (full) {
        json_add_clear_values(line, sim);
    }
    text_add(line, "}\n");
}

void recorder_add_note(recorder_t *recorder, const char *key, uint32_t delay_ms, int width,
                       int height) {
    if (recorder->path) {
        text_add(&recorder->pending, "{\"note\":{\"key\":");
        text_add_quoted(&recorder->pending, key);
        text_printf(&recorder->pending, ",\"delay_ms\":%" PRIu32 ",\"screen\":[%d,%d]}}\n",
                    delay_ms, width, height);
    }
}

static void release(recorder_t *recorder) {
    close(recorder->descriptor);
    free(recorder->path);
    free(recorder->pending.bytes);
    recorder->path = NULL;
    recorder->pending = (text_t){0};
}

void recorder_flush(recorder_t *recorder) {
    text_t *pending = &recorder->pending;
    if (recorder->path && !file_write_all(recorder->descriptor, pending->bytes, pending->length)) {
        recorder->failed = true;
        problem_set(&recorder->failure, STATUS_UNREADABLE,
                    "%s: cannot write to it: %s. The rest of this game is not recorded.",
                    recorder->path, strerror(errno));
        release(recorder);
    }
    pending->length = 0;
}

void recorder_flush_from(recorder_t *recorder, size_t bytes) {
    if (recorder->pending.length >= bytes) {
        recorder_flush(recorder);
    }
}

void recorder_close(recorder_t *recorder) {
    recorder_flush(recorder);
    if (recorder->path) {
        release(recorder);
    }
}
