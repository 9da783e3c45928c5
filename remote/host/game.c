#include "game.h"

#include "../shim/complaints.h"
#include "family.h"
#include "keeper.h"
#include "terminal.h"
#include "transcript.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEY_TIME (100 * MILLISECOND)
#define LONGEST_PAUSE (5 * SECOND) // a game that draws all the while would seem to hang
#define UNATTENDED_STEP (60 * SECOND)

enum {
    OUTPUT_BYTES = 256 << 10,
    TERMINAL_BYTES = 4096, // a game can write this much before anybody reads
    QUICK_STEP_MS = 2,
    FLUSH_MS = 1000,
    MAX_QUERIES = 16 // answered in one step
};

typedef struct {
    terminal_state_t terminal;
    size_t display_size;
    char display[];
} snapshot_t;

struct game {
    const options_t *options;
    const volatile sig_atomic_t *stop;
    terminal_t terminal;
    display_t *display;
    int channel, line; // to the shim, and to the keeper
    pid_t keeper;
    pid_t process; // whose end is the game's: the first one, or else a thawed copy
    pid_t waiter;  // the sender of the last news, outside the sandbox's numbering
    int64_t now;
    bool has_waited, idle, over;
    void (*look)(game_t *game, occasion_t occasion);
    int fault; // a signal such as SIGSEGV, since it last waited
    int status;
    snapshot_t *snapshots[SLOT_COUNT];
    bool has_snapshots;

    // Of this step. The display gets it in pieces that do not depend on how reads fell out.
    char output[OUTPUT_BYTES];
    size_t output_size;
    bool is_terse; // in the last step
    transcript_t transcript;
};

game_t *game_new(const options_t *options, const volatile sig_atomic_t *stop) {
    game_t *game = allocate(sizeof *game);
    game->options = options;
    game->stop = stop;
    game->terminal = terminal_open(options->width, options->height);
    int ends[2];
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket pair");
    must(setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &(int){true}, sizeof(int)), "set a socket");
    char stops[] = {'0' + (options->unattended ? OCCASION_OUTPUT : OCCASION_EXIT), '\0'};
    if (options->film && options->fields.count && !options->sdl)
        setenv(ENV_STOPS, stops, true);
    game->keeper = start_keeper(options, game->terminal.slave, ends[1], &game->line);
    game->channel = ends[0];
    close(ends[1]);
    game->display = display_new(options);
    return game;
}

static void order(game_t *game, order_kind_t kind, int64_t value) {
    send(game->channel, &(order_t){kind, value}, sizeof(order_t), MSG_NOSIGNAL);
}

// A game that has no key to quit by is killed, and its recording must not lose its end by that.
static void flush_files(game_t *game) {
    order(game, ORDER_FLUSH, 0);
    poll(&(struct pollfd){game->channel, POLLIN, 0}, 1, FLUSH_MS);
}

void game_destroy(game_t *game) {
    if (game->has_waited && !game->over)
        flush_files(game);
    close(game->line);
    while (waitpid(game->keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        free(game->snapshots[slot]);
    free(game->display);
    free(game);
}

void game_on_stop(game_t *game, void (*look)(game_t *game, occasion_t occasion)) {
    game->look = look;
}

// ---- Listening ---------------------------------------------------------------------------------

static void show_output(game_t *game) {
    if (game->options->unattended)
        print_plainly(game->output, game->output_size, stdout);
    transcript_note_output(&game->transcript, game->output, game->output_size);
    display_write(game->display, game->output, game->output_size);
}

// Says whether there was any. A read that finds none has waited for all that was on its way.
static bool read_output(game_t *game) {
    if (game->output_size == sizeof game->output) {
        show_output(game);
        game->output_size = 0;
    }
    ssize_t size = read(game->terminal.master, &game->output[game->output_size],
                        sizeof game->output - game->output_size);
    game->output_size += size > 0 ? (size_t)size : 0;
    return size > 0 || (size < 0 && errno == EINTR);
}

static void show_output_so_far(game_t *game) {
    while (read_output(game) && !*game->stop)
        continue;
    show_output(game);
    game->output_size = 0;
}

static void note_end(game_t *game, int status) {
    int signal = game->fault ? game->fault : WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    game->over = true;
    if (signal == SIGINT) // the player's own doing
        game->status = 0;
    else
        game->status = signal ? -signal : WEXITSTATUS(status);
}

static report_t read_report(game_t *game) {
    report_t report;
    ssize_t size = 0;
    while ((size = recv(game->line, &report, sizeof report, 0)) < 0 && errno == EINTR)
        continue;
    if (size != sizeof report)
        _exit(EXIT_CANNOT_DRIVE); // the keeper has said why
    if (report.kind == REPORT_STARTED)
        game->process = report.pid;
    if (report.kind == REPORT_ENDED && report.pid == game->process)
        note_end(game, report.value);
    return report;
}

// Returns an errno, or 0.
static int ask_keeper(game_t *game, task_t task) {
    send(game->line, &task, sizeof task, MSG_NOSIGNAL);
    report_t report;
    while ((report = read_report(game)).kind != REPORT_DONE)
        continue;
    return report.value;
}

// Says whether it is news that somebody waits for.
static bool heed(game_t *game, const news_t *news) {
    if (news->kind == NEWS_STOPPED) {
        if (news->value == OCCASION_OUTPUT)
            show_output_so_far(game);
        game->look(game, (occasion_t)news->value);
        order(game, ORDER_RESUME, 0);
        return false;
    }
    if (news->kind == NEWS_FAULT)
        game->fault = (int)news->value;
    if (news->kind == NEWS_DEAF && !game->options->unattended)
        give_up("%s has run for ten minutes of its own time, and never looked for a key. Check "
                "that it is a game for %s, and its arguments",
                game->options->command[0], game->options->sdl ? "SDL2" : "terminals");
    return news->kind != NEWS_FAULT && news->kind != NEWS_DEAF && news->kind != NEWS_LOGGED;
}

static bool read_news(game_t *game, news_t *news) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))];
    char text[LOGGED_BYTES];
    struct iovec parts[] = {{news, sizeof *news}, {text, sizeof text}};
    struct msghdr packet = {.msg_iov = parts,
                            .msg_iovlen = COUNT_OF(parts),
                            .msg_control = control,
                            .msg_controllen = sizeof control};
    ssize_t size = recvmsg(game->channel, &packet, 0);
    if (size < (ssize_t)sizeof *news)
        return false;
    if (news->kind == NEWS_LOGGED)
        transcript_note_log(&game->transcript, (int)news->value, text, size - sizeof *news);
    struct ucred sender;
    memcpy(&sender, CMSG_DATA((struct cmsghdr *)control), sizeof sender);
    if (news->kind == NEWS_WAITING || news->kind == NEWS_STOPPED) {
        game->waiter = sender.pid;
        game->now = news->now;
    }
    return true;
}

// False if the game ended first, or we are to stop.
static bool await_news(game_t *game, news_t *news) {
    struct pollfd watched[] = {
        {game->channel, POLLIN, 0}, {game->terminal.master, POLLIN, 0}, {game->line, POLLIN, 0}};
    // To wake for each write costs more than most steps do, so short output is left to gather.
    if (game->is_terse && poll(watched, 1, QUICK_STEP_MS) > 0 && read_news(game, news) &&
        heed(game, news))
        return true;
    while (!game->over && !*game->stop) {
        int ready = poll(watched, COUNT_OF(watched), game->has_waited ? -1 : INSPECTION_MS);
        if (ready == 0)
            ask_keeper(game, (task_t){.kind = TASK_INSPECT});
        if (ready <= 0)
            continue;
        // In this order, so that what the game said is heard before its end.
        if (watched[0].revents) {
            if (!read_news(game, news))
                watched[0].fd = -1;
            else if (heed(game, news))
                return true;
        } else if (watched[2].revents) {
            read_report(game);
        } else {
            read_output(game);
        }
    }
    return false;
}

// ---- Steps -------------------------------------------------------------------------------------

static void finish_step(game_t *game) {
    news_t news;
    if (await_news(game, &news)) {
        game->has_waited = true;
        game->idle = news.value;
        game->fault = 0; // some runtimes handle such signals as a matter of course
        if (keeper_awaits_end_of_step())
            ask_keeper(game, (task_t){.kind = TASK_END_STEP});
    }
    while (read_output(game) && !*game->stop)
        continue;
    show_output(game);
    if (!game->over || game->status == 0)
        transcript_print_complaints(&game->transcript);
    game->is_terse = !game->over && game->output_size < TERMINAL_BYTES;
}

// Says whether the terminal had anything to say.
static bool pass_on_input(game_t *game) {
    size_t size = 0;
    const char *bytes = display_take_input(game->display, &size);
    terminal_type(game->terminal, bytes, size);
    return size > 0;
}

void game_run(game_t *game, int64_t span) {
    game->output_size = 0;
    transcript_begin_step(&game->transcript, game->now);
    order(game, ORDER_RESUME, span);
    finish_step(game);
}

// A game may ask the terminal where its cursor is, and wait to be told.
static void answer_queries(game_t *game) {
    for (int i = 0; i < MAX_QUERIES && !game->over && pass_on_input(game); i++)
        game_run(game, 0);
}

void game_begin(game_t *game) {
    finish_step(game);
    answer_queries(game);
    if (game->over && !game->has_waited && game->status == 0 && !game->options->unattended) {
        game_print_last_words(game);
        give_up("%s ended before it asked for a key. Check that it is a game for %s, and its "
                "arguments",
                game->options->command[0], game->options->sdl ? "SDL2" : "terminals");
    }
}

void game_note_key(game_t *game, int code, bool ctrl) {
    transcript_note_key(&game->transcript, code, ctrl, game->now);
}

void game_press(game_t *game, const dt_key_t *key) {
    if (game->over)
        return;
    game_note_key(game, key->code, key->ctrl);
    display_press(game->display, key);
    pass_on_input(game);
    int64_t pause = key->timed ? key->frames * MILLISECOND * key->ms : KEY_TIME;
    game_run(game, pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE);
    answer_queries(game);
}

void game_run_unattended(game_t *game) {
    while (!game->over && !game->idle && !*game->stop) {
        game_run(game, UNATTENDED_STEP);
        answer_queries(game);
    }
}

int game_channel(const game_t *game) {
    return game->channel;
}

pid_t game_process(const game_t *game) {
    return game->waiter;
}

int64_t game_time(const game_t *game) {
    return game->now;
}

picture_t game_picture(game_t *game) {
    return display_picture(game->display);
}

bool game_reads_lines(const game_t *game) {
    struct termios modes;
    return !game->over && tcgetattr(game->terminal.slave, &modes) == 0 && modes.c_lflag & ICANON;
}

bool game_is_over(const game_t *game) {
    return game->over;
}

int game_status(const game_t *game) {
    return game->status;
}

void game_print_last_words(const game_t *game) {
    if (game->options->unattended)
        return;
    print_plainly(game->output, game->output_size, stderr);
    if (game->has_waited && game->status > 0)
        transcript_explain_end(&game->transcript);
}

// ---- Snapshots ---------------------------------------------------------------------------------

bool game_snapshot(game_t *game, int slot, dt_error_t *error) {
    static const char *const obstacles[] = {
        [OBSTACLE_THREADS] = "the game has threads, and a copy would not",
        [OBSTACLE_FILES] = "the game has too many files open, or one that cannot be copied",
        [OBSTACLE_CHILDREN] = "the game has started a program, and a copy would not have it",
        [OBSTACLE_FORK] = "the system allows no more processes"};
    news_t news;
    if (!game->over)
        order(game, ORDER_FREEZE, 0);
    if (!await_news(game, &news))
        return dt_fail(error, "no snapshot: the game is over");
    if (news.kind != NEWS_FROZEN)
        return dt_fail(error, "no snapshot: %s; play the keys again instead",
                       obstacles[(uint64_t)news.value % COUNT_OF(obstacles)]);

    free(game->snapshots[slot]);
    game->snapshots[slot] = NULL;
    int cause = ask_keeper(game, (task_t){TASK_KEEP, slot, (pid_t)news.value});
    if (cause)
        return dt_fail(error, "no snapshot: cannot copy the game's files: %s", strerror(cause));

    display_picture(game->display); // once, rather than after each restore
    size_t size = display_size(game->display);
    snapshot_t *snapshot = game->snapshots[slot] = allocate(sizeof *snapshot + size);
    snapshot->display_size = size;
    memcpy(snapshot->display, game->display, size);
    terminal_save(game->terminal, &snapshot->terminal);
    game->has_snapshots = true;
    return true;
}

bool game_restore(game_t *game, int slot, dt_error_t *error) {
    const snapshot_t *snapshot = game->snapshots[slot];
    if (!snapshot)
        return dt_fail(error, "the last snapshot in slot %d failed; take another", slot);
    news_t news;
    if (!game->over) {
        order(game, ORDER_LEAVE, 0);
        await_news(game, &news);
    }
    while (recv(game->channel, &news, sizeof news, MSG_DONTWAIT) > 0) // its last, if it just ended
        continue;
    game->process = 0;
    game->over = false;
    transcript_forget(&game->transcript);
    terminal_restore(game->terminal, &snapshot->terminal);
    memcpy(game->display, snapshot->display, snapshot->display_size);

    // The game that was running is gone, so there is no way back from a failure here.
    int cause = ask_keeper(game, (task_t){.kind = TASK_THAW, .slot = slot});
    if (cause)
        give_up("cannot restore a snapshot: %s", strerror(cause));
    if (!await_news(game, &news))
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
