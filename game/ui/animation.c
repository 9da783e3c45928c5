#include "ui/animation.h"

#include <stdlib.h>

#include "ui/palette.h"

static const colour_t death_colours[ENDING_COUNT] = {
    [ENDING_EXHAUSTION] = COLOUR_BLACK,
    [ENDING_OVERDOSE] = COLOUR_WHITE,
    [ENDING_BROKEN_WILL] = COLOUR_RED,
    [ENDING_SLAIN] = COLOUR_RED,
};

void animation_cut(animation_t *animation, const sim_t *sim) {
    animation->camera = camera_at(sim->player.at);
    animation->blast = (blast_t){0};
    animation->fade = (fade_t){0};
}

static blast_t blast_of(const event_t *use) {
    const item_rule_t *rule = &item_rules[use->item];
    return (blast_t){.item = use->item,
                     .centre = use->at,
                     .duration_ms = (rule->last_reach - rule->first_reach + 1) * BLAST_RING_MS};
}

void animation_start(animation_t *animation, const sim_t *sim, grid_size_t window) {
    bool moves = !animation->reduce_motion;
    camera_follow(&animation->camera, sim, window);
    for (int32_t i = 0; i < sim->event_count; i++) {
        const event_t *event = &sim->events[i];
        if (event->kind == EVENT_STARTED) {
            animation_cut(animation, sim);
        } else if (event->kind == EVENT_USED) {
            animation->blast = blast_of(event);
        } else if (event->kind == EVENT_FRIEND_APPEARED && moves) {
            camera_show(&animation->camera, event->at);
        } else if (event->kind == EVENT_ENDED && sim->ending != ENDING_VICTORY && moves) {
            animation->fade = (fade_t){.colour = death_colours[sim->ending],
                                       .duration_ms = FADE_OUT_MS + FADE_HOLD_MS + FADE_IN_MS};
        }
    }
    if (!moves) {
        animation->camera = camera_at(animation->camera.to);
    }
}

void animation_advance(animation_t *animation, const sim_t *sim, int ms) {
    blast_t *blast = &animation->blast;
    fade_t *fade = &animation->fade;
    if (!animation->reduce_motion) {
        animation->clock_ms += (uint64_t)ms;
    }
    camera_advance(&animation->camera, ms, sim->player.at);
    blast->elapsed_ms = int_min(blast->elapsed_ms + ms, blast->duration_ms);
    fade->elapsed_ms = int_min(fade->elapsed_ms + ms, fade->duration_ms);
}

bool animation_settled(const animation_t *animation) {
    return !camera_moving(&animation->camera) && animation_blast_reach(animation) == 0 &&
           animation->fade.elapsed_ms == animation->fade.duration_ms;
}

int32_t animation_blast_reach(const animation_t *animation) {
    const blast_t *blast = &animation->blast;
    if (blast->elapsed_ms == blast->duration_ms) {
        return 0;
    }
    return item_rules[blast->item].first_reach + blast->elapsed_ms / BLAST_RING_MS;
}

int animation_fade_percent(const animation_t *animation) {
    const fade_t *fade = &animation->fade;
    int fading_out = 100 * fade->elapsed_ms / FADE_OUT_MS;
    int fading_in = 100 * (fade->duration_ms - fade->elapsed_ms) / FADE_IN_MS;
    return int_min(int_min(fading_out, fading_in), 100);
}

bool animation_shows_end(const animation_t *animation, const sim_t *sim) {
    const fade_t *fade = &animation->fade;
    return sim->ending != ENDING_NONE && fade->duration_ms - fade->elapsed_ms <= FADE_IN_MS;
}

static colour_t there_and_back(const animation_t *animation, colour_t from, colour_t to,
                               int each_way_ms) {
    int phase = (int)(animation->clock_ms % (2 * (uint64_t)each_way_ms));
    return colour_blend(from, to, int_min(phase, 2 * each_way_ms - phase), each_way_ms);
}

int animation_pulse_period(point_t tree) {
    return (int)(llabs((long long)tree.x * tree.y) % PULSE_PERIODS);
}

colour_t animation_pulse(const animation_t *animation, int period) {
    int each_way_ms = 700 + 5 * period;
    if (animation->reduce_motion) {
        // Still in strange colours, so that being High shows.
        return colour_blend(COLOUR_CHARTREUSE, COLOUR_VIOLET, period, PULSE_PERIODS);
    }
    return there_and_back(animation, COLOUR_CHARTREUSE, COLOUR_VIOLET, each_way_ms);
}

colour_t animation_shimmer(const animation_t *animation) {
    return there_and_back(animation, COLOUR_CYAN, COLOUR_PALE_BLUE, SHIMMER_MS);
}
