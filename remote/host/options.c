#include "host.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SMALLEST_SIDE = 2
};

static const char usage[] =
    "Usage: doubletake-host [OPTION]... -- PROGRAM [ARG]...\n"
    "Serves an unmodified game at $DOUBLETAKE_ENDPOINT.\n"
    "\n"
    "  --seed N       decides the date, the process id and all entropy (default 0)\n"
    "  --size WxH     of the terminal (default 80x24)\n"
    "  --mask WxH+X+Y leave that part of the screen out of checkpoints\n"
    "  --folder DIR   start the game there\n"
    "  --home DIR     fill the game's home with a copy of DIR\n"
    "  --keep-home    make it DIR itself, so that the game's saves outlast it\n"
    "  --private DIR  let the game write to a private copy of DIR\n"
    "  --changes DIR  keep the changes to private copies there, and start from them\n"
    "  --share DIR    let the game write to DIR itself\n"
    "  --unattended   press no keys: run it to its end, and print its output\n"
    "  --unconfined   without namespaces: the game can change your files\n"
    "  --allow WHAT   'network': the real one; 'programs': also when unconfined\n"
    "  --room MB      for the private copies together (default 1024)\n"
    "  --trace FILE   unconfined, list the files that the game reads and writes there\n"
    "\n"
    "  --field NAME   compare this variable, or with 'auto' all, in checkpoints\n"
    "  --ignore PATH  but not this part of one\n"
    "  --array P[N]   the pointer P leads to N elements\n"
    "  --clock NAME   the variable that counts the game's ticks\n"
    "\n"
    "  --film FILE    write the time and the checkpoint after each key or tick there\n"
    "  --sdl          the game has a window, by SDL2, and not a terminal\n"
    "  --ticks N      unattended, stop it after N ticks\n"
    "  --frame-ms N   unattended, let each take that long\n";

static uint64_t parse_number(const char *text, const char *what) {
    errno = 0;
    uint64_t number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno)
        give_up("'%s' is not a %s; give a whole number below 2^64", text, what);
    return number;
}

static void parse_size(const char *text, options_t *options) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < SMALLEST_SIDE || width > LARGEST_SIDE || height < SMALLEST_SIDE ||
        height > LARGEST_SIDE)
        give_up("'%s' is not a size; write it like 80x24, each side from %d to %d", text,
                SMALLEST_SIDE, LARGEST_SIDE);
    options->width = (int)width;
    options->height = (int)height;
}

static void add_mask(const char *text, options_t *options) {
    rectangle_t mask;
    char extra = 0;
    if (sscanf(text, "%6dx%6d+%6d+%6d%c", &mask.width, &mask.height, &mask.x, &mask.y, &extra) !=
            4 ||
        strchr(text, '-'))
        give_up("'%s' is not a mask; write its size and its place, like 8x1+72+0", text);
    if (options->mask_count == MAX_MASKS)
        give_up("more than %d masks; name larger ones", MAX_MASKS);
    options->masks[options->mask_count++] = mask;
}

static const char *parse_folder(const char *text) {
    struct stat status;
    char *path = realpath(text, NULL);
    if (!path || stat(path, &status) < 0 || !S_ISDIR(status.st_mode))
        give_up("%s is not a folder; make it, or name another", text);
    return path;
}

static void add_folder(folder_list_t *list, const char *text) {
    if (list->count == MAX_FOLDERS)
        give_up("more than %d folders of one kind; name one that holds several", MAX_FOLDERS);
    list->paths[list->count] = parse_folder(text);
    if (strcmp(list->paths[list->count++], "/") == 0)
        give_up("the game cannot have all of /; name the folders that it writes to");
}

static void add_text(text_list_t *list, const char *text) {
    if (list->count == MAX_TEXTS)
        give_up("more than %d names of one kind; name structs that hold several", MAX_TEXTS);
    list->texts[list->count++] = text;
}

static void allow(const char *what, options_t *options) {
    if (strcmp(what, "network") == 0)
        options->allows_network = true;
    else if (strcmp(what, "programs") == 0)
        options->allows_programs = true;
    else
        give_up("'%s' cannot be allowed; choose from: network, programs", what);
}

options_t parse_options(int argc, char **argv) {
    static const struct option known[] = {
        {"seed", required_argument, NULL, 's'},    {"size", required_argument, NULL, 'z'},
        {"mask", required_argument, NULL, 'm'},    {"folder", required_argument, NULL, 'f'},
        {"home", required_argument, NULL, 'o'},    {"keep-home", no_argument, NULL, 'k'},
        {"private", required_argument, NULL, 'p'}, {"share", required_argument, NULL, 'w'},
        {"unattended", no_argument, NULL, 'a'},    {"unconfined", no_argument, NULL, 'c'},
        {"field", required_argument, NULL, 'F'},   {"ignore", required_argument, NULL, 'I'},
        {"array", required_argument, NULL, 'A'},   {"clock", required_argument, NULL, 'C'},
        {"sdl", no_argument, NULL, 'S'},           {"film", required_argument, NULL, 'M'},
        {"ticks", required_argument, NULL, 'T'},   {"frame-ms", required_argument, NULL, 'L'},
        {"allow", required_argument, NULL, 'W'},   {"room", required_argument, NULL, 'R'},
        {"changes", required_argument, NULL, 'G'}, {"trace", required_argument, NULL, 'X'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    options_t options = {.width = 80, .height = 24, .room_mb = 1024, .ticks = UINT64_MAX};
    const char *folder = ".";
    for (int letter; (letter = getopt_long(argc, argv, "+:", known, NULL)) != -1;) {
        switch (letter) {
        case 's':
            options.seed = parse_number(optarg, "seed");
            break;
        case 'z':
            parse_size(optarg, &options);
            break;
        case 'f':
            folder = optarg;
            break;
        case 'm':
            add_mask(optarg, &options);
            break;
        case 'o':
            options.home = parse_folder(optarg);
            break;
        case 'k':
            options.keeps_home = true;
            break;
        case 'p':
            add_folder(&options.private, optarg);
            break;
        case 'w':
            add_folder(&options.shared, optarg);
            break;
        case 'a':
            options.unattended = true;
            break;
        case 'c':
            options.unconfined = true;
            break;
        case 'W':
            allow(optarg, &options);
            break;
        case 'R':
            options.room_mb = parse_number(optarg, "size in MiB");
            break;
        case 'G':
            options.changes = parse_folder(optarg);
            break;
        case 'X':
            options.trace = optarg;
            break;
        case 'F':
            add_text(&options.fields, optarg);
            break;
        case 'I':
            add_text(&options.ignore, optarg);
            break;
        case 'A':
            add_text(&options.arrays, optarg);
            break;
        case 'C':
            options.clock = optarg;
            break;
        case 'S':
            options.sdl = true;
            break;
        case 'M':
            options.film = optarg;
            break;
        case 'T':
            options.ticks = parse_number(optarg, "count of ticks");
            break;
        case 'L':
            options.frame_ms = (int)(parse_number(optarg, "length of a frame") & INT32_MAX);
            break;
        case 'h':
            fputs(usage, stdout);
            exit(0);
        default:
            give_up("%s %s; see --help", argv[optind - 1],
                    letter == ':' ? "needs a value" : "is not an option");
        }
    }
    if (optind == argc)
        give_up("name the game: doubletake-host [OPTION]... -- PROGRAM [ARG]...");
    if (options.keeps_home && !options.home)
        give_up("--keep-home needs --home");
    options.folder = parse_folder(folder);
    options.command = &argv[optind];
    return options;
}
