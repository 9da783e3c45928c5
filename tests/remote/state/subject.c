// State of every shape that C has. The first argument fills what is never set, and shifts the
// heap; the second is a player's ammunition. Says when it is ready, and waits for its input to end.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct monster {
    char kind;
    int hp;
    struct monster *target, *next;
} monster_t;

typedef struct {
    bool alive;
    double speed;
    int ammo[4];
    char name[16];
    enum {
        FIST,
        PISTOL,
        NONE = -1
    } weapon;
    unsigned keys : 3;
    int mood : 5;
    struct {
        short x, y;
    };
    union {
        uint8_t low;
        uint32_t all;
    } flags;
    bool redraw;
    monster_t *enemy;
    int *chosen;
    void (*think)(void);
} player_t;

typedef struct link {
    struct link *older;
    int number;
} link_t;

typedef struct tree {
    struct tree *left, *right;
} tree_t;

player_t players[2];
monster_t *monsters, *nobody;
link_t *history;
tree_t *vine;
int leveltime = 35, sector_count = 2, *sectors;
const char **pages;
int page_count = 40000;
char levels[2][3] = {{1, 0, 2}, "ab"};
const int table[2] = {1, 2};
struct {
    float *items;
    int count;
} bag;
struct {
    monster_t *wild;
    const char *text, *wild_text;
    FILE *file;
    void *anything, *own;
    uintptr_t address;
    union {
        long number;
        void *pointer;
    } either;
    struct timespec when;
} odd;

static void think(void) {
    static volatile int thoughts;
    thoughts += 3;
}

static int fill;

static void *allocate(size_t size) {
    return memset(malloc(size + 16 * (size_t)fill), fill, size);
}

static void set_up_players(int ammo) {
    memset(players, fill, sizeof players);
    for (player_t *player = players; player < players + 2; player++) {
        player->alive = player->redraw = true;
        player->speed = 0.5;
        memcpy(player->ammo, (int[]){1, -2, ammo, 4}, sizeof player->ammo);
        memcpy(player->name, "Ada", sizeof "Ada");
        player->weapon = player == players ? PISTOL : NONE;
        player->keys = 5;
        player->mood = -3;
        player->x = 7;
        player->y = -8;
        player->flags.all = 0x10000;
        player->enemy = monsters->next;
        player->chosen = &players[0].ammo[2];
        player->think = think;
    }
}

static void set_up_chains(void) {
    monster_t **end = &monsters;
    for (int hp = 10; hp < 13; hp++, end = &(*end)->next) {
        *end = allocate(sizeof **end);
        (*end)->kind = 'm';
        (*end)->hp = hp;
        (*end)->target = NULL;
    }
    *end = monsters;
    for (int i = 0; i < 1000; i++) {
        link_t *link = allocate(sizeof *link);
        link->older = history;
        link->number = i;
        history = link;
        tree_t *twig = allocate(sizeof *twig);
        *twig = (tree_t){.left = vine};
        vine = twig;
    }
}

static void set_up_pages(void) {
    static char page[4097];
    memset(page, 'a', sizeof page - 1);
    pages = allocate((size_t)page_count * sizeof *pages);
    for (int i = 0; i < page_count; i++)
        pages[i] = page;
}

int main(int argc, char **argv) {
    struct {
        int turn, score;
    } game = {argc, 99};
    fill = (int)strtol(argv[1], NULL, 10);
    set_up_chains();
    set_up_pages();
    set_up_players((int)strtol(argv[2], NULL, 10));
    sectors = memcpy(allocate(3 * sizeof(int)), (int[]){5, 6}, 2 * sizeof(int));
    bag.items = memcpy(allocate(4 * sizeof(float)), (float[]){1, 2, 2.5F}, 3 * sizeof(float));
    bag.count = 3;
    odd.wild = (monster_t *)0x1000; // NOLINT(performance-no-int-to-ptr)
    odd.wild_text = (const char *)odd.wild;
    odd.text = "hello";
    odd.file = stdin;
    odd.anything = odd.either.pointer = allocate(1);
    odd.own = &players[1];
    odd.address = (uintptr_t)odd.anything;
    odd.when.tv_sec = 4;
    think();
    (void)puts("ready");
    (void)fflush(stdout);
    return (int)fread(&game, sizeof game, 1, stdin);
}
