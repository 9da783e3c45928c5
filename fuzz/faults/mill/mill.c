// mill: a game with almost no rules, whose every fifth turn takes a number by one of ways.c.
// It is ported, or with -DTERMINAL unmodified. Arrows or 8, 6, 2 and 4 move; O changes a setting.
//
//     mill WAY FOLDER play SEED FILE     the number reaches the rules
//     mill WAY FOLDER verify FILE [STEP]
//     mill WAY FOLDER print              prints three numbers
//     mill                               lists the ways, each with the check that is to find it
//
// The WAY `all` takes every number, and only shows those that may differ.
#include "ways.h"

#include <doubletake.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 9,
    LINE = 256
};

const char *granary;
unsigned grain;
int setting;

static struct {
    int turn, x, y;
    unsigned flour;
} mill;

static const way_t *way; // NULL for all
static unsigned dust;    // only shown

static void grind(void) {
    if (way)
        mill.flour += way->number();
    for (const way_t *each = ways; !way && each->name; each++)
        *(each->check ? &dust : &mill.flour) += each->number();
}

static __attribute__((noinline)) void run_turn(int key) {
    mill.x = (mill.x + SIDE + (key == '6') - (key == '4')) % SIDE;
    mill.y = (mill.y + SIDE + (key == '2') - (key == '8')) % SIDE;
    grain = grain * 31 + (unsigned)(mill.x + SIDE * mill.y);
    if (++mill.turn % 5 == 0)
        grind();
}

static void draw(char screen[SIDE + 1][SIDE * 3]) {
    memset(screen, '.', (size_t)(SIDE + 1) * SIDE * 3);
    screen[mill.y][mill.x] = '@';
    snprintf(screen[SIDE], sizeof *screen, "%u %u", mill.flour, dust);
}

#ifdef TERMINAL

#include <termios.h>

// With no checkpoints of its own, it notes its flour.
static void record(FILE *file) {
    fprintf(file, "%u\n", mill.flour);
}

static int next_key(void) {
    struct termios modes;
    tcgetattr(0, &modes);
    modes.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &modes);
    char screen[SIDE + 1][SIDE * 3];
    draw(screen);
    fputs("\033[H\033[J", stdout);
    for (int y = 0; y <= SIDE; y++)
        printf("%.*s\n", SIDE * 3, screen[y]);
    return getchar();
}

static int verify(FILE *file, const char *path, const char *step) {
    (void)path, (void)step;
    for (char line[LINE]; fgets(line, LINE, file); run_turn(getc(file)))
        if (strtoul(line, NULL, 10) != mill.flour)
            return 1;
    return 0;
}

#else

static void list_fields(void *unused, dt_fields_t *f) {
    (void)unused;
    dt_step(f, mill.turn);
    dt_turn(f, mill.turn);
    dt_player(f, mill.x, mill.y);
    dt_uint(f, "grain", grain);
    dt_uint(f, "flour", mill.flour);
}

static void record(FILE *file) {
    char *checkpoint = dt_checkpoint(list_fields, NULL);
    fprintf(file, "%s\n", checkpoint);
    free(checkpoint);
}

static int next_key(void) {
    static const dt_server_desc_t desc = {.name = "mill", .fields = list_fields};
    static dt_server_t *server;
    static char screen[SIDE + 1][SIDE * 3];
    static dt_screen_t shown = {.width = SIDE * 3, .height = SIDE + 1, .chars = screen[0]};
    static dt_key_t key;
    if (!server)
        server = dt_server_new(&desc, NULL);
    draw(screen);
    if (dt_wait_key(server, &shown, &key) != DT_KEY)
        return EOF;
    return key.code >= DT_KEY_UP && key.code <= DT_KEY_RIGHT ? "8246"[key.code - DT_KEY_UP]
                                                             : key.character;
}

static int verify(FILE *file, const char *path, const char *step) {
    dt_verifier_t *verifier = dt_verifier_new(
        &(dt_verifier_desc_t){.file = path, .fields = list_fields, .inspect = step});
    char line[LINE];
    for (int key; dt_verify_step(verifier, fgets(line, LINE, file)) && (key = getc(file)) != EOF;)
        run_turn(key);
    puts(dt_verdict(verifier));
    return dt_verifier_status(verifier);
}

#endif

static int play(FILE *file) {
    fprintf(file, "%u %d\n", grain, setting = setting_at_home(0));
    record(file);
    for (int key; (key = next_key()) != EOF && key != 'q';) {
        if (key == 'o')
            setting_at_home(1);
        if (key && strchr("8624", key)) {
            run_turn(key);
            putc(key, file);
            record(file);
        }
    }
    return fclose(file);
}

int main(int argc, char **argv) {
    for (const way_t *each = ways; each->name; each++) {
        if (argc < 4)
            printf("%s %s\n", each->name, each->check ? each->check : "none");
        else if (strcmp(each->name, argv[1]) == 0)
            way = each;
    }
    if (argc < 4)
        return 0;
    granary = argv[2];
    if (argc == 4) {
        for (int i = 0; i < 3 && way; i++, grain++)
            printf("%u\n", way->number());
        return 0;
    }
    if (strcmp(argv[3], "play") == 0) {
        grain = (unsigned)strtoull(argv[4], NULL, 10);
        return play(fopen(argv[5], "w"));
    }
    FILE *file = fopen(argv[4], "r");
    if (!file || fscanf(file, "%u %d ", &grain, &setting) != 2)
        return 1;
    return verify(file, argv[4], argv[5]);
}
