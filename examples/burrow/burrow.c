// burrow: a mole digs for worms, and weasels follow its tunnels.
//
//     burrow [--seed N] [--record FILE]    play with h, j, k and l
//     burrow --replay FILE                 play a recording back, unseen
//     burrow --remote ENDPOINT ...         let another program play
//     burrow --replay FILE --inspect STEP  show the state and the random draws of a step
#include <doubletake.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum {
    WIDTH = 40,
    HEIGHT = 12,
    ROCKS = 30,
    WORMS = 20,
    WEASELS = 3
};

typedef struct {
    int x, y;
} spot_t;

static uint64_t rng;
static char ground[HEIGHT][WIDTH]; // '.' soil, ' ' tunnel, '#' rock, '%' worm
static spot_t mole, weasels[WEASELS];
static int turn, worms_eaten;

static const char *help; // shown until the next key
static char screen[HEIGHT + 1][WIDTH];
static FILE *recording;
static dt_server_t *remote;

// ---- Rules -------------------------------------------------------------------------------------

static int next_random(void) {
    rng = rng * 6364136223846793005U + 1442695040888963407U;
    return (int)(rng >> 33);
}

#define roll(sides) DT_TRACE(next_random() % (sides))

static spot_t place(char glyph) {
    spot_t spot;
    spot.x = 1 + roll(WIDTH - 2);
    spot.y = 1 + roll(HEIGHT - 2);
    ground[spot.y][spot.x] = glyph;
    return spot;
}

static void start_game(uint64_t seed) {
    rng = seed;
    turn = worms_eaten = 0;
    help = NULL;
    memset(ground, '#', sizeof ground);
    for (int y = 1; y < HEIGHT - 1; y++)
        memset(&ground[y][1], '.', WIDTH - 2);
    for (int i = 0; i < ROCKS + WORMS; i++)
        place(i < ROCKS ? '#' : '%');
    for (int i = 0; i < WEASELS; i++)
        weasels[i] = place(' ');
    mole = place(' ');
}

static spot_t towards(spot_t from, int command) {
    return (spot_t){from.x + (command == 'l') - (command == 'h'),
                    from.y + (command == 'j') - (command == 'k')};
}

// A weasel runs through tunnels, and now and then digs. One that meets the mole robs it.
static void move_weasel(spot_t *weasel) {
    spot_t next = towards(*weasel, "hjkl"[roll(4)]);
    char *cell = &ground[next.y][next.x];
    if (*cell == '.' && roll(3) == 0)
        *cell = ' ';
    if (*cell == ' ')
        *weasel = next;
    if (weasel->x == mole.x && weasel->y == mole.y)
        worms_eaten /= 2;
}

static bool is_command(int key) {
    return key == 'h' || key == 'j' || key == 'k' || key == 'l';
}

static void run_command(int command) {
    spot_t next = towards(mole, command);
    if (ground[next.y][next.x] == '%') {
        worms_eaten++;
        place('%');
    }
    if (ground[next.y][next.x] != '#') {
        ground[next.y][next.x] = ' ';
        mole = next;
    }
    for (int i = 0; i < WEASELS; i++)
        move_weasel(&weasels[i]);
    turn++;
}

static void list_fields(void *game, dt_fields_t *fields) {
    (void)game;
    dt_step(fields, turn);
    dt_turn(fields, turn);
    dt_player(fields, mole.x, mole.y);
    dt_uint(fields, "rng", rng);
    dt_bytes(fields, "ground", ground, sizeof ground);
    dt_group(fields, "mole");
    dt_int(fields, "x", mole.x);
    dt_int(fields, "y", mole.y);
    dt_int(fields, "worms_eaten", worms_eaten);
    dt_end(fields);
    dt_list(fields, "weasels");
    for (int i = 0; i < WEASELS; i++) {
        dt_group(fields, NULL);
        dt_int(fields, "x", weasels[i].x);
        dt_int(fields, "y", weasels[i].y);
        dt_end(fields);
    }
    dt_end(fields);
}

// ---- Recordings: the seed's line, then a line for each command ---------------------------------

static void end_line(void) {
    if (!recording)
        return;
    char *checkpoint = dt_checkpoint(list_fields, NULL);
    fprintf(recording, " %s", checkpoint ? checkpoint : "");
    free(checkpoint);
    fputc('\n', recording);
    fflush(recording);
}

static bool start_recorded_game(uint64_t seed, const char *path) {
    FILE *file = path ? fopen(path, "wx") : NULL;
    if (path && !file)
        return false;
    if (recording)
        fclose(recording);
    recording = file;
    start_game(seed);
    if (recording)
        fprintf(recording, "burrow %" PRIu64, seed);
    end_line();
    return true;
}

// The command is written before it runs, so that a crash can be replayed too.
static void record_and_run(int command) {
    if (recording) {
        fputc(command, recording);
        fflush(recording);
    }
    run_command(command);
    end_line();
}

static bool read_line(FILE *file, char *line, int size) {
    while (file && fgets(line, size, file))
        if (line[strspn(line, " \t\r\n")])
            return true;
    return false;
}

static bool read_seed(const char *line, uint64_t *seed) {
    const char *header = strstr(line, "burrow ");
    return header && sscanf(header, "burrow %" SCNu64, seed) == 1;
}

static int replay(const char *path, const char *inspect) {
    FILE *file = fopen(path, "r");
    char line[512];
    uint64_t seed;
    if (!read_line(file, line, sizeof line) || !read_seed(line, &seed)) {
        fprintf(stderr, "burrow: cannot read %s as a recording\n", path);
        return 2;
    }
    dt_verifier_t *verifier = dt_verifier_new(
        &(dt_verifier_desc_t){.file = path, .fields = list_fields, .inspect = inspect});
    start_game(seed);
    while (dt_verify_step(verifier, strchr(line, '{')) && read_line(file, line, sizeof line))
        run_command(line[0]);
    fclose(file);
    puts(dt_verdict(verifier));
    dt_status_t status = dt_verifier_status(verifier);
    dt_verifier_destroy(verifier);
    return (int)status;
}

// ---- The terminal ------------------------------------------------------------------------------

static void show_help(void) {
    static const char *const tips[] = {"Move with h, j, k, l. Quit with q.",
                                       "Weasels (w) steal half your worms (%)."};
    static int shown;
    help = tips[shown++ % 2];
}

static void draw(void) {
    memcpy(screen, ground, sizeof ground);
    for (int i = 0; i < WEASELS; i++)
        screen[weasels[i].y][weasels[i].x] = 'w';
    screen[mole.y][mole.x] = '@';
    char status[2 * WIDTH];
    snprintf(status, sizeof status, "Worms %d  Turn %d  ? for help", worms_eaten, turn);
    snprintf(screen[HEIGHT], WIDTH, "%-*.*s", WIDTH - 1, WIDTH - 1, help ? help : status);
}

static int read_terminal(void) {
    printf("\033[H\033[2J");
    for (int y = 0; y <= HEIGHT; y++)
        printf("%.*s\n", WIDTH, screen[y]);
    fflush(stdout);

    struct termios usual = {0};
    tcgetattr(STDIN_FILENO, &usual);
    struct termios raw = usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    int key = getchar();
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    return key == '\3' ? EOF : key;
}

static int read_key(void) {
    draw();
    dt_screen_t shown = {.width = WIDTH, .height = HEIGHT + 1, .chars = (const char *)screen};
    dt_key_t key;
    dt_event_t event;
    while ((event = dt_wait_key(remote, &shown, &key)) == DT_AGAIN)
        draw();
    if (event != DT_OFF)
        return event == DT_KEY ? key.character : EOF;
    return read_terminal();
}

static bool reset(void *game, const dt_reset_t *request, dt_error_t *error) {
    (void)game;
    return start_recorded_game(request->seed, request->record) ||
           dt_fail(error, "cannot create %s", request->record);
}

static bool start_remote(const char *endpoint) {
    dt_server_desc_t desc = {
        .name = "burrow",
        .endpoint = endpoint,
        .fields = list_fields,
        .trace = true,
        .reset = reset,
    };
    dt_error_t error;
    remote = dt_server_new(&desc, &error);
    if (!remote)
        fprintf(stderr, "burrow: %s\n", error.message);
    return remote != NULL;
}

static const char *option(char **arguments, const char *name) {
    for (; arguments[0] && arguments[1]; arguments++)
        if (strcmp(arguments[0], name) == 0)
            return arguments[1];
    return NULL;
}

int main(int argc, char **argv) {
    (void)argc;
    if (option(argv, "--replay"))
        return replay(option(argv, "--replay"), option(argv, "--inspect"));
    const char *seed = option(argv, "--seed");
    const char *path = option(argv, "--record");
    if (!start_recorded_game(seed ? strtoull(seed, NULL, 10) : (uint64_t)time(NULL), path)) {
        perror(path);
        return 2;
    }
    if (option(argv, "--remote") && !start_remote(option(argv, "--remote")))
        return 2;

    for (int key; (key = read_key()) != 'q' && key != EOF;) {
        help = NULL;
        if (key == '?')
            show_help();
        else if (is_command(key))
            record_and_run(key);
    }
    dt_server_destroy(remote);
    return 0;
}
