// A small game in a terminal, for the tests of verdicts. Each of its quirks is a word in QUIRKS.
//
// Usage: crypt QUIRKS record|play FILE
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum {
    WIDTH = 30,
    HEIGHT = 8,
    TRAVEL_STEPS = 5,
    FEW_TURNS = 6,
    SHORT_LIFE = 25,
    MENU_ENTRIES = 7
};

struct {
    int turn, x, y, gold;
    void *pack; // holds the gems, out of the state's sight
} world;

static const char *quirks, *demo_path;
static FILE *demo;
static int games;

static bool has(const char *quirk) {
    return strstr(quirks, quirk) != NULL;
}

static void draw(void) {
    printf("\033[H\033[2J");
    for (int y = 0; y < HEIGHT; y++)
        printf("%*s\n", world.x + 1, y == world.y ? "@" : "");
    printf("Gold %d  Gems %d\n", world.gold, *(int *)world.pack);
    fflush(stdout);
}

static bool move(int key) {
    if (!key || !strchr("hjkl.", key))
        return false;
    world.turn++;
    if (has("logs-mid-turn"))
        printf("turn %d\n", world.turn);
    world.x = (world.x + WIDTH + (key == 'l') - (key == 'h')) % WIDTH;
    world.y = (world.y + HEIGHT + (key == 'j') - (key == 'k')) % HEIGHT;
    world.gold += 1 + world.x % 3 + world.y;
    if (has("unset-gems")) {
        volatile int *loot = malloc(400);
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the planted mistake
        *(int *)world.pack = loot[50];
        free((void *)loot);
    }
    return true;
}

static void take_turn(int key) {
    if (move(key))
        fprintf(demo, "%c %d\n", world.turn % 5 == 2 && has("loses-keys") ? '.' : key, world.gold);
}

static void begin(void) {
    world.turn = world.x = world.y = 0;
    world.gold = has("gold-from-date") ? (int)(time(NULL) % 1000) : 0;
}

static int play_back(void) {
    char line[64];
    if (has("starts-paused"))
        getchar();
    while (demo && fgets(line, sizeof line, demo)) {
        move(line[0]);
        if (has("verifies") && strtol(line + 1, NULL, 10) != world.gold)
            return 1;
        if (has("draws"))
            draw();
    }
    if (has("overruns"))
        move('.');
    return 0;
}

static bool use_save(bool loads) {
    char path[256];
    snprintf(path, sizeof path, "%s/crypt.save", has("saves-here") ? "." : getenv("HOME"));
    FILE *file = fopen(path, loads ? "rb" : "wb");
    if (!file)
        return false;
    size_t size = 4 * sizeof(int);
    bool done = loads ? fread(&world, size, 1, file) : fwrite(&world, size, 1, file);
    world.gold *= !(loads && has("gold-unsaved"));
    fclose(file);
    return done;
}

static bool is_key_waiting(int ms) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, ms) > 0;
}

static int next_key(void) {
    char key = 0;
    fflush(stdout);
    return read(STDIN_FILENO, &key, 1) == 1 ? key : 'Q';
}

static void play(void) {
    for (int key = 0; key != 'Q'; key = next_key()) {
        take_turn(has("real-time") && !(key && strchr("hjkl", key)) ? '.' : key);
        for (int i = 0; key == 'g' && i < TRAVEL_STEPS && !is_key_waiting(60); i++)
            take_turn('l');
        if (key == 'S' && use_save(false) && has("exits-to-save"))
            return;
        if (has("soon-lost") && world.turn == FEW_TURNS)
            return;
        if (key == 'R')
            use_save(true);
        if (has("short-lives") && world.turn >= SHORT_LIFE && games++ == 0) {
            demo = freopen(demo_path, "w", demo);
            begin();
        }
        draw();
    }
}

static void stay_in_menu(void) {
    for (int cursor = 0, key = 0;;) {
        int star = (int)(clock() / (CLOCKS_PER_SEC / 20) * 7 % 71);
        printf("\033[H\033[2J%*s\nUnknown key '%c'\n", star * has("stars"), "*", key ? key : '?');
        for (int i = 0; i < MENU_ENTRIES; i++)
            printf("%c Entry %d\n", i == cursor ? '>' : ' ', i);
        fflush(stdout);
        if (has("stars") && !is_key_waiting(70))
            continue;
        key = next_key();
        cursor = (cursor + (key == 'j') + (MENU_ENTRIES - 1) * (key == 'k')) % MENU_ENTRIES;
        key = key > ' ' && key <= '~' ? key : '?';
    }
}

static void stay_at_question(void) {
    char line[256];
    while (printf("> "), fflush(stdout), fgets(line, sizeof line, stdin))
        printf("Wrong password: %s", line);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    quirks = argv[1];
    demo_path = argv[3];
    bool plays_back = strcmp(argv[2], "play") == 0;
    if (has("question")) {
        stay_at_question();
        return 0;
    }
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    if (has("menu"))
        stay_in_menu();
    world.pack = calloc(1, sizeof(int));
    begin();
    demo = fopen(has("records-nothing") ? "/dev/null" : demo_path, plays_back ? "r" : "w");
    if (plays_back)
        return play_back();
    if (has("exits-to-save"))
        use_save(true);
    play();
    return 0;
}
