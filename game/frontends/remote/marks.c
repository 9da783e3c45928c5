#include "frontends/remote/marks.h"

// A bucket begins at each of these distances, so that there is always a next one within reach.
static const int32_t from_start[] = {16,  32,  64,  96,  128, 192, 256, 320, 384,  448,
                                     512, 576, 640, 704, 768, 832, 896, 960, 1024, 1088};
static const int32_t from_friend[] = {3,  7,  12, 18, 24, 30, 36,  42,  48,  54, 60,
                                      66, 72, 78, 84, 90, 96, 102, 108, 114, 120};

enum {
    NEAREST = COUNT_OF(from_friend) + 1, // 0 is for no friend at all
    MUCH_FOOD = 9,
    FADING = MIND_STATE_COUNT, // the last stretch of a high, when another dose may be safe
    FADING_BELOW = 16 * MIND_POINT,
};

static const char *const minds[] = {[MIND_WITHDRAWAL] = "withdrawal",
                                    [MIND_SOBER] = "sober",
                                    [MIND_HIGH] = "high",
                                    [FADING] = "fading"};
static const char *const friend_counts[] = {"0", "1", "2+"};

// The order matters: the explorer breaks ties on a climbing mark by the next one.
const dt_mark_t remote_marks[] = {
    [MARK_WILL] = {"will", WILL_MAX + 1, .climbs = true},
    [MARK_ANXIETY_COUNTER] = {"anxiety-counter", ANXIETY_COUNTER_MAX, .climbs = true},
    [MARK_MIND] = {"mind", COUNT_OF(minds), .labels = minds},
    [MARK_DISTANCE] = {"distance", COUNT_OF(from_start) + 1, .climbs = true},
    [MARK_COMPANION] = {"companion", BONUS_COUNT, .labels = bonus_names},
    [MARK_REVEAL] = {"reveal", REVEAL_COUNT, .labels = reveal_names},
    [MARK_FRIENDS] = {"friends", COUNT_OF(friend_counts), .labels = friend_counts},
    [MARK_FRIEND_NEARNESS] = {"friend-nearness", NEAREST + 1, .climbs = true},
    [MARK_FOOD] = {"food", MUCH_FOOD + 1, .climbs = true},
    [MARK_ENDING] = {"ending", ENDING_COUNT, .labels = ending_names},
};

// By the straight line, so that a step in almost any direction is nearer or farther.
static int bucket(point_t a, point_t b, const int32_t *starts, int count) {
    int64_t d2 = point_d2(a, b);
    int index = 0;
    while (index < count && d2 >= (int64_t)starts[index] * starts[index]) {
        index++;
    }
    return index;
}

static int nearness(const sim_t *sim) {
    if (!sim->friend.set) {
        return 0;
    }
    return NEAREST - bucket(sim->player.at, sim->friend.home, from_friend, COUNT_OF(from_friend));
}

// Along the longer axis, so that the last buckets mean a large coordinate.
static int distance(point_t at) {
    point_t origin = {0, 0};
    return bucket((point_t){point_dist(at, origin), 0}, origin, from_start, COUNT_OF(from_start));
}

void remote_read_marks(const sim_t *sim, int values[MARK_COUNT]) {
    const player_t *player = &sim->player;
    bool fading = player->mind_state == MIND_HIGH && player->mind < FADING_BELOW;
    values[MARK_WILL] = player->will;
    values[MARK_ANXIETY_COUNTER] = player->anxiety_counter;
    values[MARK_MIND] = fading ? FADING : player->mind_state;
    values[MARK_DISTANCE] = distance(player->at);
    values[MARK_COMPANION] = (int)sim_bonus(sim);
    values[MARK_REVEAL] = player->reveal;
    values[MARK_FRIENDS] = int_min(sim->friends_so_far, COUNT_OF(friend_counts) - 1);
    values[MARK_FRIEND_NEARNESS] = nearness(sim);
    values[MARK_FOOD] = int_min(player->food, MUCH_FOOD);
    values[MARK_ENDING] = sim->ending;
}
