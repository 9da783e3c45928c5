#include "ui/viewer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ui/palette.h"

enum {
    OVERLAY_WIDTH = 22
};

void viewer_status(const viewer_t *viewer, char status[VIEWER_STATUS_MAX]) {
    char pace[16];
    (void)snprintf(pace, sizeof pace, "%d/s", viewer_steps_per_second(viewer));
    const char *state = viewer->full_speed ? "Full speed" : pace;
    if (viewer_desync(viewer)) {
        state = "DESYNC";
    } else if (viewer_finished(viewer)) {
        state = viewer->stuck ? "Stuck" : "The end";
    } else if (!viewer_playing(viewer)) {
        state = "Paused";
    }
    (void)snprintf(status, VIEWER_STATUS_MAX, "%s  turn %" PRId32 "  step %" PRIu32 "/%" PRIu32,
                   state, playback_sim(viewer->playback)->turn, playback_step(viewer->playback),
                   viewer->replay->last_step);
}

// The line doubles as a progress bar.
static void draw_status(const viewer_t *viewer, grid_t *grid, rect_t line) {
    uint64_t step = playback_step(viewer->playback);
    const mismatch_t *mismatch = playback_mismatch(viewer->playback);
    colour_t played = mismatch && step >= mismatch->actual.step ? COLOUR_RED : BACKGROUND_GLOW;
    rect_t progress = line;
    progress.width = (int)((uint64_t)line.width * (step + 1) / (viewer->replay->last_step + 1ULL));
    grid_clear(grid, line, BACKGROUND_DIALOG);
    grid_clear(grid, progress, played);

    char status[VIEWER_STATUS_MAX];
    viewer_status(viewer, status);
    grid_write(grid, line.x + 1, line.y, status, line.width - 1, COLOUR_WHITE);
}

static void draw_fact(grid_t *grid, int y, const char *name, const char *value) {
    grid_clear(grid, (rect_t){0, y, OVERLAY_WIDTH, 1}, BACKGROUND_DIALOG);
    grid_write(grid, 1, y, name, OVERLAY_WIDTH, COLOUR_MINOR_TEXT);
    int length = (int)strlen(value);
    int margin = OVERLAY_WIDTH - 1;
    grid_write(grid, margin - length, y, value, length, COLOUR_WHITE);
    grid_anchor(grid, (rect_t){margin - length, y, length, 1}, margin);
}

static void draw_count(grid_t *grid, int y, const char *name, int32_t count) {
    char value[16];
    (void)snprintf(value, sizeof value, "%" PRId32, count);
    draw_fact(grid, y, name, value);
}

static int32_t count_creatures(const sim_t *sim) {
    int32_t count = sim->awake.count;
    for (int32_t i = 0; i < sim->world.slot_count; i++) {
        count += sim->world.slots[i] ? sim->world.slots[i]->sleepers.count : 0;
    }
    return count;
}

static void draw_overlay(const viewer_t *viewer, grid_t *grid) {
    const sim_t *sim = playback_sim(viewer->playback);
    checkpoint_t now = sim_checkpoint(sim, playback_step(viewer->playback));
    char value[32];
    int y = 0;
    draw_count(grid, y++, "Turn", now.turn);
    (void)snprintf(value, sizeof value, "%" PRId32 ",%" PRId32, now.player.x, now.player.y);
    draw_fact(grid, y++, "Position", value);
    draw_count(grid, y++, "Chunks", now.chunks);
    draw_count(grid, y++, "Creatures", count_creatures(sim));
    for (section_t section = 0; section < SECTION_COUNT; section++) {
        (void)snprintf(value, sizeof value, "%08" PRIx32, now.digest[section]);
        draw_fact(grid, y++, section_names[section], value);
    }
}

rect_t viewer_draw(const viewer_t *viewer, grid_t *grid, rect_t window) {
    window.height--;
    draw_status(viewer, grid, (rect_t){window.x, window.y + window.height, window.width, 1});
    if (viewer->overlay) {
        draw_overlay(viewer, grid);
    }
    return window;
}

static void describe_desync(const mismatch_t *mismatch, dialog_t *dialog) {
    char title[sizeof dialog->title];
    (void)snprintf(title, sizeof title, "Desync at turn %" PRId32 ", step %" PRIu32,
                   mismatch->actual.turn, mismatch->actual.step);
    dialog_begin(dialog, title, COLOUR_YELLOW, "Left: step back   Right: go on");
    char *text = mismatch_describe(mismatch);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        dialog_add(dialog, "", COLOUR_WHITE, "%s", line + strspn(line, " "));
    }
    free(text);
}

bool viewer_dialog(const viewer_t *viewer, dialog_t *dialog) {
    if (viewer->asking) {
        dialog_begin(dialog, "Go to turn", COLOUR_WHITE, "Enter: go   Esc: cancel");
        if (viewer->asked_turn < 0) {
            dialog_add(dialog, "", COLOUR_YELLOW, "_");
        } else {
            dialog_add(dialog, "", COLOUR_YELLOW, "%" PRId32 "_", viewer->asked_turn);
        }
    } else if (viewer_desync(viewer)) {
        describe_desync(viewer_desync(viewer), dialog);
    } else if (viewer->stuck) {
        dialog_begin(dialog, "The replay cannot go on", COLOUR_YELLOW, "Left: step back   Q: quit");
        dialog_add(dialog, "", COLOUR_WHITE, "%s", playback_problem(viewer->playback)->text);
    } else {
        return false;
    }
    return true;
}

void viewer_help(dialog_t *dialog) {
    static const char *const keys[][2] = {
        {"Space", "Pause, or play on"},
        {"Left, Right", "One step back, one step forward"},
        {"Up, Down", "Faster, slower"},
        {"f", "Full speed"},
        {"g", "Go to a turn"},
        {"d", "Show or hide the debug overlay"},
        {"t", "Take over, and play on from here"},
        {"Q or Esc", "Quit"},
    };
    dialog_begin(dialog, "Watching a replay", COLOUR_WHITE, "Esc: close");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        dialog_add(dialog, keys[i][0], COLOUR_YELLOW, "%s", keys[i][1]);
    }
}
