#include "program.h"

#include "../support.h"
#include "preload_path.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

#define PORTING "port it to libdoubletake (see docs/tutorial.md)"

// What the loader cares about in a program's file.
typedef struct {
    int machine, word_size;
    bool has_loader;
} elf_facts_t;

void add_games_to_path(void) {
    const char *path = getenv("PATH");
    g_autofree char *longer =
        g_strconcat(path ? path : "/usr/bin:/bin", ":/usr/local/games:/usr/games", NULL);
    setenv("PATH", longer, true);
}

char *find_program(const char *name, const char *folder) {
    if (!strchr(name, '/')) {
        char *found = g_find_program_in_path(name);
        if (!found)
            give_up("no program is called %s; install it, or give its path, such as ./%s", name,
                    name);
        return found;
    }
    char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || access(path, X_OK) < 0)
        give_up("%s is not a program that you can run; check its path and its mode", name);
    return path;
}

char *find_shim(const char *name, const char *make_goal) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self)
        give_up("cannot find my own program; mount /proc");
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *expected = g_build_filename(folder, "..", "lib", name, NULL);
    g_autofree char *shim = realpath(expected, NULL);
    if (!shim)
        give_up("%s is missing; build it with `make %s`", expected, make_goal);
    return preload_path_to(shim);
}

static bool has_loader(Elf *elf) {
    size_t count = 0;
    elf_getphdrnum(elf, &count);
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (gelf_getphdr(elf, (int)i, &segment) && segment.p_type == PT_INTERP)
            return true;
    }
    return false;
}

// False for a file that is not ELF, such as a script, or that we may not read.
static bool read_elf_facts(const char *path, elf_facts_t *facts) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    GElf_Ehdr header;
    bool is_elf = gelf_getehdr(elf, &header) != NULL;
    if (is_elf)
        *facts = (elf_facts_t){header.e_machine, gelf_getclass(elf), has_loader(elf)};
    elf_end(elf);
    close(file);
    return is_elf;
}

void check_preloadable(const char *path, const char *name) {
    elf_facts_t game;
    elf_facts_t own;
    if (!read_elf_facts(path, &game))
        return;
    if (read_elf_facts("/proc/self/exe", &own) &&
        (own.machine != game.machine || own.word_size != game.word_size))
        give_up("%s is built for another processor, or for 32 bits. Use a build for this "
                "machine, or " PORTING,
                name);
    if (!game.has_loader)
        give_up("%s is linked statically, so nothing can tell when it waits for a key. Link "
                "it dynamically, or " PORTING,
                name);
}
