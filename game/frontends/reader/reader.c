#include "frontends/reader/reader.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "frontends/escape_sequence.h"
#include "frontends/reader/news.h"
#include "frontends/signals.h"
#include "sim/memory.h"
#include "ui/keys.h"

enum {
    SEQUENCE_WAIT_MS = 50, // for the rest of an arrow key, before a lone ESC counts as Esc
    SIGNAL_CHECK_MS = 500, // in case a signal lands just before a wait begins
};

typedef struct {
    const app_t *app;
    survey_t survey;
    heard_t heard;
    const volatile sig_atomic_t *quit_asked;
    bool on_terminal;
    struct termios cooked;
    uint64_t skipped_ms; // animations and replays take no real time here
    size_t length;
    char bytes[256];
} reader_t;

static const struct {
    char letter;
    void (*answer)(survey_t *survey);
} questions[] = {
    {'S', survey_status},     {'M', survey_creatures}, {'I', survey_items},
    {'O', survey_directions}, {'F', survey_friend},
};

static grid_size_t size(void *ctx) {
    (void)ctx;
    return (grid_size_t){GRID_WIDTH, GRID_HEIGHT};
}

static uint64_t now_ms(void *ctx) {
    const reader_t *reader = ctx;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000 + reader->skipped_ms;
}

// Each key counts at once, and is not read back. A shell undoes this on a suspend.
static void take_single_keys(const reader_t *reader) {
    struct termios mode;
    if (reader->on_terminal && tcgetattr(STDIN_FILENO, &mode) == 0 && mode.c_lflag & ICANON) {
        mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        mode.c_cc[VMIN] = 1;
        mode.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    }
}

// Returns how many bytes came: 0 if none did in time, -1 at the end of input.
static ssize_t read_more(reader_t *reader, int timeout_ms) {
    take_single_keys(reader);
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, timeout_ms) <= 0) {
        return 0;
    }
    char *end = reader->bytes + reader->length;
    ssize_t count = read(STDIN_FILENO, end, sizeof reader->bytes - reader->length);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        return 0;
    }
    reader->length += count > 0 ? (size_t)count : 0;
    return count > 0 ? count : -1;
}

// How many bytes the first key takes, or 0 if it may be incomplete.
static size_t decode(const reader_t *reader, keypress_t *key) {
    const char *bytes = reader->bytes;
    *key = keypress_from_char(bytes[0]);
    if (key->code != CODE_ESC || (reader->length > 1 && bytes[1] != '[' && bytes[1] != 'O')) {
        return 1;
    }
    if (reader->length == 1) {
        return 0;
    }
    key->code = CODE_NONE;
    return escape_sequence_decode(bytes, reader->length, key);
}

static keypress_t take_key(reader_t *reader) {
    keypress_t key;
    size_t taken = 0;
    while ((taken = decode(reader, &key)) == 0) {
        if (read_more(reader, SEQUENCE_WAIT_MS) <= 0) {
            taken = reader->length;
            break;
        }
    }
    reader->length -= taken;
    memmove(reader->bytes, reader->bytes + taken, reader->length);
    return key;
}

static bool answer(reader_t *reader, keypress_t key) {
    const app_t *app = reader->app;
    bool viewer_has_key = app->viewer && (app->viewer->asking || key_letter(key) == 'F');
    if (app->in_menu || app->in_help || viewer_has_key) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        if (key_letter(key) == questions[i].letter) {
            reader->survey.sim = app_sim(app);
            questions[i].answer(&reader->survey);
            (void)fputc('\n', stdout);
            return true;
        }
    }
    return false;
}

static input_t wait_for_input(void *ctx, int timeout_ms) {
    reader_t *reader = ctx;
    // Nobody is listening any more if the output has failed.
    if (fflush(stdout) != 0 || ferror(stdout) || *reader->quit_asked) {
        return (input_t){.kind = INPUT_QUIT};
    }
    // Keys wait their turn while there is a frame to tell of, so that each gets its own line.
    if (timeout_ms != WAIT_FOREVER) {
        reader->skipped_ms += (uint64_t)timeout_ms;
        return (input_t){.kind = INPUT_NONE};
    }
    while (reader->length == 0) {
        if (read_more(reader, SIGNAL_CHECK_MS) < 0 || *reader->quit_asked) {
            return (input_t){.kind = INPUT_QUIT};
        }
    }
    if (reader->on_terminal && reader->bytes[0] == (char)reader->cooked.c_cc[VEOF]) {
        return (input_t){.kind = INPUT_QUIT};
    }
    keypress_t key = take_key(reader);
    // A script ends each line with Enter, which must not choose from the menu.
    bool line_end = key.code == CODE_ENTER && !reader->on_terminal && reader->app->in_menu;
    return (input_t){line_end || answer(reader, key) ? INPUT_NONE : INPUT_KEY, key};
}

static void present(void *ctx, const grid_t *grid) {
    (void)grid;
    reader_t *reader = ctx;
    reader->survey.sim = app_sim(reader->app);
    tell_news(reader->app, &reader->survey, &reader->heard);
}

static void close_reader(void *ctx) {
    reader_t *reader = ctx;
    (void)fflush(stdout);
    if (reader->on_terminal) {
        tcsetattr(STDIN_FILENO, TCSANOW, &reader->cooked);
    }
    survey_free(&reader->survey);
    free(reader);
}

backend_t reader_open(const app_t *app) {
    reader_t *reader = memory_zeroed(1, sizeof *reader);
    reader->app = app;
    reader->survey.out = stdout;
    reader->quit_asked = signals_catch_quit();
    reader->on_terminal = tcgetattr(STDIN_FILENO, &reader->cooked) == 0;
    take_single_keys(reader);
    return (backend_t){
        .ctx = reader,
        .size = size,
        .wait = wait_for_input,
        .now_ms = now_ms,
        .present = present,
        .close = close_reader,
    };
}
