#include "options.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    DEFAULT_ROOM_MB = 1024 // only a cap, which docs/hosting.md promises. Unused room costs nothing
};

static const char *parse_folder(const char *text) {
    struct stat status;
    char *path = realpath(text, NULL);
    if (!path || stat(path, &status) < 0 || !S_ISDIR(status.st_mode))
        give_up("%s is not a folder; make it, or name another", text);
    return path;
}

static void replace_folder(const char **folder, const char *text) {
    free((char *)*folder);
    *folder = parse_folder(text);
}

static void add_folder(folder_list_t *list, const char *text) {
    const char *path = parse_folder(text);
    if (strcmp(path, "/") == 0)
        give_up("the game cannot have all of /; name the folders that it writes to");
    list->paths = resize_array(list->paths, list->count + 1, sizeof *list->paths);
    list->paths[list->count++] = path;
}

static void allow(sandbox_options_t *options, const char *what) {
    if (strcmp(what, "network") == 0)
        options->allows_network = true;
    else if (strcmp(what, "programs") == 0)
        options->allows_programs = true;
    else
        give_up("'%s' cannot be allowed; choose from: network, programs", what);
}

sandbox_options_t default_sandbox_options(void) {
    return (sandbox_options_t){.room_mb = DEFAULT_ROOM_MB};
}

void set_sandbox_option(sandbox_options_t *options, const char *name, const char *value) {
    if (strcmp(name, "folder") == 0)
        replace_folder(&options->folder, value);
    else if (strcmp(name, "home") == 0)
        replace_folder(&options->home, value);
    else if (strcmp(name, "keep-home") == 0)
        options->keeps_home = true;
    else if (strcmp(name, "private") == 0)
        add_folder(&options->private, value);
    else if (strcmp(name, "share") == 0)
        add_folder(&options->shared, value);
    else if (strcmp(name, "changes") == 0)
        replace_folder(&options->changes, value);
    else if (strcmp(name, "room") == 0)
        options->room_mb = parse_number(value, "size in MiB");
    else if (strcmp(name, "trace") == 0)
        options->trace = strdup(value);
    else if (strcmp(name, "unconfined") == 0)
        options->unconfined = true;
    else if (strcmp(name, "allow") == 0)
        allow(options, value);
    else
        give_up("--%s is not an option of the sandbox", name);
}

void finish_sandbox_options(sandbox_options_t *options) {
    if (options->keeps_home && !options->home)
        give_up("--keep-home needs --home");
    if (!options->folder)
        options->folder = parse_folder(".");
}
