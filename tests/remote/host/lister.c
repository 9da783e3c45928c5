// Prints all that the C library tells of the tree `top`, by calls that the shim reorders.
#include <dirent.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int flags;

static int print_node(const char *path, const struct stat *status, int kind, struct FTW *place) {
    int is_near = access(path + place->base, F_OK) == 0;
    printf("nftw:%d:%s:%d:%d:%d:%o\n", flags, path, kind, place->level, is_near, status->st_mode);
    return flags & FTW_ACTIONRETVAL && strstr(path, "skipped") ? FTW_SKIP_SUBTREE : 0;
}

static int print_plainly(const char *path, const struct stat *status, int kind) {
    (void)status;
    return printf("ftw:%s:%d\n", path, kind) < 0;
}

static int stop(const char *path, const struct stat *status, int kind) {
    (void)path, (void)status;
    return kind == FTW_F ? 7 : 0;
}

int main(void) {
    const int choices[] = {0, FTW_PHYS, FTW_DEPTH, FTW_CHDIR, FTW_ACTIONRETVAL};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        printf("result:%d\n", nftw("top", print_node, 4, flags = choices[i]));
    printf("result:%d\n", ftw("top", print_plainly, 4));
    printf("result:%d:%d\n", ftw("top", stop, 4), ftw("missing", stop, 4));

    glob_t found = {.gl_offs = 1};
    glob("top/*", GLOB_NOSORT | GLOB_DOOFFS, NULL, &found);
    glob("top/*/*", GLOB_NOSORT | GLOB_DOOFFS | GLOB_APPEND, NULL, &found);
    for (size_t i = 1; i <= found.gl_pathc; i++)
        printf("glob:%s\n", found.gl_pathv[i]);

    DIR *folder = opendir("top");
    long second = readdir(folder) ? telldir(folder) : 0;
    ino_t once = readdir(folder)->d_ino;
    seekdir(folder, second);
    printf("seekdir:%d\n", once == readdir(folder)->d_ino);
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));)
        printf("readdir:%s:%d\n", entry->d_name, entry->d_type);
    return closedir(folder);
}
