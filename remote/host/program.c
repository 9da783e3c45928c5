#include "program.h"

#include "alias.h"
#include "host.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHIM_FROM_BIN "../lib/libdoubletake-shim.so"
#define SDL_SHIM_FROM_BIN "../lib/libdoubletake-shim-sdl.so"
#define PORTING "port it to libdoubletake (see docs/tutorial.md)"

static char *join(const char *folder, const char *name) {
    char *path = allocate(strlen(folder) + strlen(name) + sizeof "/");
    sprintf(path, "%s/%s", folder, name);
    return path;
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static char *search(const char *list, const char *name) {
    char *folders = strdup(list ? list : "");
    char *found = NULL;
    for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
        found = join(folder, name);
        if (*folder != '/' || !is_program(found)) {
            free(found);
            found = NULL;
        }
    }
    free(folders);
    return found;
}

void add_games_to_path(void) {
    const char *path = getenv("PATH");
    char *longer = NULL;
    must(asprintf(&longer, "%s:/usr/local/games:/usr/games", path ? path : "/usr/bin:/bin"),
         "extend PATH");
    setenv("PATH", longer, true);
    free(longer);
}

char *find_program(const char *name, const char *folder) {
    if (strchr(name, '/')) {
        char *path = *name == '/' ? join("", name + 1) : join(folder, name);
        if (!is_program(path))
            give_up("%s is not a program that you can run; check its path and its mode", name);
        return path;
    }
    char *path = search(getenv("PATH"), name);
    if (!path)
        give_up("no program is called %s; install it, or give its path, such as ./%s", name, name);
    return path;
}

char *find_shim(bool with_sdl) {
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        give_up("cannot find my own program; mount /proc");
    *strrchr(self, '/') = '\0';
    char *expected = join(self, with_sdl ? SDL_SHIM_FROM_BIN : SHIM_FROM_BIN);
    char *shim = realpath(expected, NULL);
    if (!shim)
        give_up("%s is missing; build it with `make %s`", expected, with_sdl ? "sdl-host" : "host");
    char *plain = plain_path_to(shim);
    free(shim);
    free(expected);
    free(self);
    return plain;
}

static bool read_header(int file, ElfW(Ehdr) * header) {
    return pread(file, header, sizeof *header, 0) == sizeof *header &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool is_for_our_machine(const ElfW(Ehdr) * header) {
    ElfW(Ehdr) own;
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    bool same = !read_header(file, &own) || (own.e_machine == header->e_machine &&
                                             own.e_ident[EI_CLASS] == header->e_ident[EI_CLASS]);
    close(file);
    return same;
}

static bool has_loader(int file, const ElfW(Ehdr) * header) {
    ElfW(Phdr) segment;
    for (size_t i = 0; i < header->e_phnum; i++)
        if (pread(file, &segment, sizeof segment, (off_t)(header->e_phoff + i * sizeof segment)) ==
                sizeof segment &&
            segment.p_type == PT_INTERP)
            return true;
    return false;
}

void check_preloadable(const char *path, const char *name) {
    ElfW(Ehdr) header;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (read_header(file, &header)) {
        if (!is_for_our_machine(&header))
            give_up("%s is built for another processor, or for 32 bits. Use a build for this "
                    "machine, or " PORTING,
                    name);
        if (!has_loader(file, &header))
            give_up("%s is linked statically, so nothing can tell when it waits for a key. Link "
                    "it dynamically, or " PORTING,
                    name);
    }
    close(file);
}
