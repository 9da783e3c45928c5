#include "game_private.h"

#include "descendants.h"

#include <glib.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Both were chosen by judgement, and neither decides a result.
enum {
    QUICK_STEP_MS = 2, // most steps end sooner, and a longer one loses at most this much
    FLUSH_MS = 1000    // only a game that is stuck takes this long to write out its buffers
};

// ---- Starting and ending -----------------------------------------------------------------------

game_t *game_new(const options_t *options, const volatile sig_atomic_t *stop) {
    game_t *game = allocate(sizeof *game);
    game->options = options;
    game->stop = stop;
    game->pty = pty_open(options->width, options->height);
    game->channel = channel_open();
    game->output.terminal = game->pty.master;
    game->output.desc = &game->desc;
    game->output.is_echoed = options->unattended;
    game->output.stop = stop;
    if (options->coverage)
        game->coverage = coverage_map_header(options->coverage);
    return game;
}

void game_send_descriptor(game_t *game, int descriptor) {
    channel_send_descriptor(game->channel, descriptor);
}

void game_start(game_t *game, const game_desc_t *desc) {
    game->desc = *desc;
    game->supervisor =
        supervisor_start(game->options, desc, game->pty.slave, game->channel.game_end);
    close(game->channel.game_end);
}

void game_destroy(game_t *game) {
    // A game that has no key to quit by is killed, and its recording must not lose its end by that.
    if (game->has_waited && !game->is_over) {
        channel_order(game->channel, ORDER_FLUSH, 0);
        channel_has_news(game->channel, FLUSH_MS);
    }
    supervisor_stop(game->supervisor);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        free(game->saved_ptys[slot]);
    g_free(game->copied_for);
    free(game);
}

// ---- Listening to the supervisor ----------------------------------------------------------------

static void note_end(game_t *game, int status) {
    // A fault counts even if the game's own handler has turned it into an exit.
    int signal = game->fault;
    if (!signal && WIFSIGNALED(status))
        signal = WTERMSIG(status);
    game->is_over = true;
    if (signal == SIGINT) // the player's own doing
        game->status = 0;
    else
        game->status = signal ? -signal : WEXITSTATUS(status);
}

static report_t read_report(game_t *game) {
    report_t report = supervisor_read_report(game->supervisor);
    if (report.kind == REPORT_STARTED)
        game->process = report.pid;
    if (report.kind == REPORT_ENDED && report.pid == game->process)
        note_end(game, report.value);
    return report;
}

int game_ask_supervisor(game_t *game, task_t task) {
    supervisor_send_task(game->supervisor, task);
    report_t report;
    while ((report = read_report(game)).kind != REPORT_DONE)
        continue;
    return report.value;
}

// ---- Listening to the shim ---------------------------------------------------------------------

static void handle_stop(game_t *game, occasion_t occasion) {
    if (occasion == OCCASION_OUTPUT)
        output_pass_on_in_mid_step(&game->output);
    if (game->desc.on_stop)
        game->desc.on_stop(game->desc.observer, occasion);
    channel_order(game->channel, ORDER_RESUME, 0);
}

// Returns true for the answer to an order. After any other news, the game runs on.
static bool handle_packet(game_t *game, const packet_t *packet) {
    const news_t *news = &packet->news;
    if (news->kind == NEWS_WAITING || news->kind == NEWS_STOPPED) {
        game->waiter = packet->sender;
        game->now = news->now;
        g_clear_pointer(&game->copied_for, g_free);
        if (game->coverage)
            game->coverage->waiter = game->waiter;
    }
    switch (news->kind) {
    case NEWS_STOPPED:
        handle_stop(game, (occasion_t)news->value);
        return false;
    case NEWS_LOGGED:
        transcript_note_log(&game->output.transcript, (int)news->value, packet->text,
                            packet->text_size);
        return false;
    case NEWS_FAULT:
        game->fault = (int)news->value;
        return false;
    case NEWS_NEVER_READS:
        if (!game->options->unattended)
            give_up("%s has run for ten minutes of its own time, and never looked for a key. Check "
                    "that it is a game for %s, and its arguments",
                    game->options->command[0], game->desc.made_for);
        return false;
    default:
        return true;
    }
}

// To wake for each write costs more than most steps do. So if the last step printed little, this
// one's output is left to gather in the kernel for a moment, and only the shim is listened to.
static bool await_quick_answer(game_t *game, packet_t *packet) {
    return game->output.was_short && !game->is_over &&
           channel_has_news(game->channel, QUICK_STEP_MS) &&
           channel_receive(game->channel, packet) && handle_packet(game, packet);
}

static bool await_answer(game_t *game, packet_t *packet) {
    enum {
        SHIM,
        OUTPUT,
        SUPERVISOR
    };
    struct pollfd watched[] = {[SHIM] = {game->channel.host_end, POLLIN, 0},
                               [OUTPUT] = {game->pty.master, POLLIN, 0},
                               [SUPERVISOR] = {game->supervisor.socket, POLLIN, 0}};
    while (!game->is_over && !*game->stop) {
        int ready = poll(watched, COUNT_OF(watched), game->has_waited ? -1 : STALL_CHECK_MS);
        if (ready == 0)
            game_ask_supervisor(game, (task_t){.kind = TASK_CHECK_FOR_STALL});
        if (ready <= 0)
            continue;
        // In this order, so that what the game said is heard before its end.
        if (watched[SHIM].revents) {
            if (!channel_receive(game->channel, packet))
                watched[SHIM].fd = -1;
            else if (handle_packet(game, packet))
                return true;
        } else if (watched[SUPERVISOR].revents) {
            read_report(game);
        } else {
            output_read(&game->output);
        }
    }
    return false;
}

bool game_await_news(game_t *game, news_t *news) {
    packet_t packet;
    if (!await_quick_answer(game, &packet) && !await_answer(game, &packet))
        return false;
    *news = packet.news;
    return true;
}

// ---- Steps -------------------------------------------------------------------------------------

void game_run(game_t *game, int64_t span) {
    output_begin_step(&game->output, game->now);
    if (game->has_run) // at its start, the game runs without an order
        channel_order(game->channel, ORDER_RESUME, span);
    game->has_run = true;

    news_t news;
    if (game_await_news(game, &news)) {
        game->has_waited = true;
        game->needs_input = news.value;
        game->fault = 0; // some runtimes handle such signals as a matter of course
        if (supervisor_awaits_end_of_step())
            game_ask_supervisor(game, (task_t){.kind = TASK_END_STEP});
    }
    output_end_step(&game->output);
    if (!game->is_over || game->status == 0)
        transcript_print_complaints(&game->output.transcript);
}

void game_check_start(game_t *game) {
    if (game->is_over && !game->has_waited && game->status == 0 && !game->options->unattended) {
        game_print_last_words(game);
        give_up("%s ended before it asked for a key. Check that it is a game for %s, and its "
                "arguments",
                game->options->command[0], game->desc.made_for);
    }
}

void game_type(game_t *game, const char *bytes, size_t size) {
    pty_type(game->pty, bytes, size);
}

void game_note_key(game_t *game, int code, bool ctrl) {
    transcript_note_key(&game->output.transcript, code, ctrl, game->now);
}

// ---- Questions ---------------------------------------------------------------------------------

void game_ask_for_objects(void *self, const char *request, bool checks_names) {
    game_t *game = self;
    if (game->is_over || (!checks_names && g_strcmp0(game->copied_for, request) == 0))
        return;
    channel_order(game->channel, ORDER_COPY, checks_names);
    channel_send_text(game->channel, request);
    news_t news;
    game_await_news(game, &news);
    g_free(game->copied_for);
    game->copied_for = g_strdup(request);
}

pid_t game_process(const game_t *game) {
    return game->waiter;
}

int64_t game_time(const game_t *game) {
    return game->now;
}

bool game_needs_input(const game_t *game) {
    return game->needs_input;
}

bool game_reads_lines(const game_t *game) {
    return !game->is_over && pty_reads_lines(game->pty);
}

uint32_t game_code_hits(const game_t *game) {
    return game->coverage ? game->coverage->logged : 0;
}

bool game_is_over(const game_t *game) {
    return game->is_over;
}

int game_status(const game_t *game) {
    return game->status;
}

void game_print_last_words(const game_t *game) {
    if (game->options->unattended)
        return;
    print_plainly(game->output.bytes, game->output.size, stderr);
    if (game->has_waited && game->status > 0)
        transcript_explain_end(&game->output.transcript);
}
