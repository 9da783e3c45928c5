#include "backend/remote_marks.h"

// A bucket begins at each of these distances, so that there is always a next one within reach.
static const int32_t from_start[] = {16,  32,  64,  96,  128, 192, 256, 320, 384,  448,
                                     512, 576, 640, 704, 768, 832, 896, 960, 1024, 1088};
static const int32_t from_friend[] = {3, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 96, 112};

enum {
    NEAREST = COUNT_OF(from_friend) + 1
}; // 0 is for no friend at all

static const char *const friend_counts[] = {"0", "1", "2+"};

const dt_mark_t remote_marks[] = {
    [MARK_WILL] = {"will", WILL_MAX + 1, .climbs = true},
    [MARK_ANXIETY_COUNTER] = {"anxiety-counter", ANXIETY_COUNTER_MAX, .climbs = true},
    [MARK_MIND] = {"mind", MIND_STATE_COUNT, .labels = mind_names},
    [MARK_DISTANCE] = {"distance", COUNT_OF(from_start) + 1, .climbs = true},
    [MARK_COMPANION] = {"companion", BONUS_COUNT, .labels = bonus_names},
    [MARK_REVEAL] = {"reveal", REVEAL_COUNT, .labels = reveal_names},
    [MARK_FRIENDS] = {"friends", COUNT_OF(friend_counts), .labels = friend_counts},
    [MARK_FRIEND_NEARNESS] = {"friend-nearness", NEAREST + 1, .climbs = true},
    [MARK_ENDING] = {"ending", ENDING_COUNT, .labels = ending_names},
};

static int bucket(int32_t distance, const int32_t *starts, int count) {
    int index = 0;
    while (index < count && distance >= starts[index]) {
        index++;
    }
    return index;
}

void remote_read_marks(const sim_t *sim, int values[MARK_COUNT]) {
    const player_t *player = &sim->player;
    int32_t to_friend = point_dist(player->at, sim->friend.home);
    values[MARK_WILL] = player->will;
    values[MARK_ANXIETY_COUNTER] = player->anxiety_counter;
    values[MARK_MIND] = player->mind_state;
    values[MARK_DISTANCE] =
        bucket(point_dist(player->at, (point_t){0, 0}), from_start, COUNT_OF(from_start));
    values[MARK_COMPANION] = (int)sim_bonus(sim);
    values[MARK_REVEAL] = player->reveal;
    values[MARK_FRIENDS] = int_min(sim->friends_so_far, COUNT_OF(friend_counts) - 1);
    values[MARK_FRIEND_NEARNESS] =
        sim->friend.set ? NEAREST - bucket(to_friend, from_friend, COUNT_OF(from_friend)) : 0;
    values[MARK_ENDING] = sim->ending;
}
