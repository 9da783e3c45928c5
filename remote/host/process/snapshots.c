// Snapshots of the game's process, so that a search can return to a position without replaying.
//
// To take one, the shim forks the game, and the copy sleeps: it is frozen. The supervisor adopts
// it, and copies the game's private folders. We keep the terminal's modes and its unread input.
//
// To restore one, the running game exits. The supervisor puts the folders back, and signals the
// frozen copy, which forks once more. That second copy is the game from then on, so a snapshot can
// be restored any number of times.
#include "game_private.h"

#include <stdlib.h>
#include <string.h>

bool game_snapshot(game_t *game, int slot, dt_error_t *error) {
    static const char *const obstacles[] = {
        [OBSTACLE_THREADS] = "the game has threads, and a copy would not",
        [OBSTACLE_FILES] = "the game has too many files open, or one that cannot be copied",
        [OBSTACLE_CHILDREN] = "the game has started a program, and a copy would not have it",
        [OBSTACLE_FORK] = "the system allows no more processes"};
    news_t news;
    if (!game->is_over)
        channel_order(game->channel, ORDER_FREEZE, 0);
    if (!game_await_news(game, &news))
        return dt_fail(error, "no snapshot: the game is over");
    if (news.kind != NEWS_FROZEN)
        return dt_fail(error, "no snapshot: %s; play the keys again instead",
                       obstacles[(uint64_t)news.value % COUNT_OF(obstacles)]);

    free(game->saved_ptys[slot]);
    game->saved_ptys[slot] = NULL;
    int cause = game_ask_supervisor(game, (task_t){TASK_SAVE, slot, (pid_t)news.value});
    if (cause)
        return dt_fail(error, "no snapshot: cannot copy the game's files: %s", strerror(cause));

    game->saved_ptys[slot] = allocate(sizeof(pty_state_t));
    pty_save(game->pty, game->saved_ptys[slot]);
    game->has_snapshots = true;
    return true;
}

static void end_running_game(game_t *game) {
    news_t news;
    if (!game->is_over) {
        channel_order(game->channel, ORDER_LEAVE, 0);
        game_await_news(game, &news);
    }
    channel_discard_news(game->channel); // its last, if it has just ended
    game->process = 0;
    game->is_over = false;
    transcript_forget(&game->output.transcript);
}

bool game_restore(game_t *game, int slot, dt_error_t *error) {
    if (!game->saved_ptys[slot])
        return dt_fail(error, "the last snapshot in slot %d failed; take another", slot);
    end_running_game(game);
    pty_restore(game->pty, game->saved_ptys[slot]);

    // The game that was running is gone, so there is no way back from a failure here.
    int cause = game_ask_supervisor(game, (task_t){.kind = TASK_RESTORE, .slot = slot});
    if (cause)
        give_up("cannot restore a snapshot: %s", strerror(cause));
    news_t news;
    if (!game_await_news(game, &news))
        return dt_fail(error, "the host is stopping");
    if (news.kind != NEWS_WAITING)
        give_up("cannot restore a snapshot: the system allows no more processes");
    game->process = news.pid;
    game->fault = 0;
    return true;
}

bool game_has_snapshots(const game_t *game) {
    return game->has_snapshots;
}
