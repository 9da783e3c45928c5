// Withdrawal, Sober and High, and what moves the player between them.
#include "sim/internal.h"

enum {
    BITE = 20 * MIND_POINT,
    GAIN_MIN = 15,
    REVEALS_THINGS = 78 * MIND_POINT,
    REVEALS_ALL = 79 * MIND_POINT,
};

static int32_t mind_max(mind_state_t state) {
    return mind_rules[state].max * MIND_POINT;
}

static void set_mind(sim_t *sim, mind_state_t state, int32_t mind) {
    if (state != sim->player.mind_state) {
        sim_emit(sim, (event_t){.kind = EVENT_MIND_CHANGED});
    }
    sim->player.mind_state = (uint8_t)state;
    sim->player.mind = int_clamp(mind, 0, mind_max(state));
}

static bool is_exhausted(const player_t *player) {
    return player->mind_state == MIND_WITHDRAWAL && player->mind == 0;
}

void mind_nourish(sim_t *sim, int32_t points) {
    mind_state_t state = sim->player.mind_state;
    int32_t mind = sim->player.mind + points * MIND_POINT;
    if (state == MIND_WITHDRAWAL && mind > mind_max(MIND_WITHDRAWAL)) {
        set_mind(sim, MIND_SOBER, mind - mind_max(MIND_WITHDRAWAL));
    } else if (state != MIND_HIGH) {
        set_mind(sim, state, mind);
    }
}

void mind_bite(sim_t *sim) {
    mind_state_t state = sim->player.mind_state;
    int32_t mind = sim->player.mind - BITE;
    if (state == MIND_SOBER && mind < 0) {
        set_mind(sim, MIND_WITHDRAWAL, mind + mind_max(MIND_WITHDRAWAL));
    } else {
        set_mind(sim, state, mind);
    }
    if (is_exhausted(&sim->player)) {
        sim_end(sim, ENDING_EXHAUSTION, CREATURE_HUNGER);
    }
}

void mind_dose(sim_t *sim, dose_t dose) {
    player_t *player = &sim->player;
    int32_t gain = int_max(GAIN_MIN, dose.strength - player->tolerance) * MIND_POINT;
    set_mind(sim, MIND_HIGH, is_high(sim) ? player->mind + gain : gain);
    player->tolerance = tally_add(player->tolerance, item_rules[dose.kind].tolerance);

    reveal_t reveal = player->mind == REVEALS_ALL      ? REVEAL_ALL
                      : player->mind == REVEALS_THINGS ? REVEAL_THINGS
                                                       : REVEAL_NONE;
    if (reveal > player->reveal) {
        player->reveal = (uint8_t)reveal;
        sim_emit(sim, (event_t){.kind = EVENT_REVEALED});
    }
    if (sim->companion.set) {
        sim->companion = (creature_ref_t){0};
        sim_emit(sim, (event_t){.kind = EVENT_COMPANION_LEFT});
    }
    friend_leave(sim);
    if (player->mind == mind_max(MIND_HIGH)) {
        sim_end(sim, ENDING_OVERDOSE, CREATURE_KIND_COUNT);
    }
}

void mind_end_turn(sim_t *sim) {
    player_t *player = &sim->player;
    int32_t drop = sim_bonus(sim) == BONUS_STAMINA ? MIND_POINT / 2 : MIND_POINT;
    set_mind(sim, player->mind_state, player->mind - drop);
    if (is_exhausted(player)) {
        sim_end(sim, ENDING_EXHAUSTION, CREATURE_KIND_COUNT);
    } else if (player->mind == 0) {
        set_mind(sim, MIND_WITHDRAWAL, mind_max(MIND_WITHDRAWAL));
    }
}
