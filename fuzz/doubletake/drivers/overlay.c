// Runs a program that reads some folders as they are, and whose writes to them are thrown away.
//
//     overlay EMPTY_FOLDER [FOLDER | +FOLDER]... -- PROGRAM ARG...
//
// A +FOLDER lies inside one of the others, and stays the real one. The mounts are the program's
// own, so they end with it, however it ends.
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 126,
    MAX_FOLDERS = 32
};

static void must(int result, const char *what) {
    if (result < 0) {
        err(CANNOT_RUN, "%s", what);
    }
}

static void write_file(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    must(file, path);
    must((int)write(file, text, strlen(text)), path);
    close(file);
}

static void map_to_itself(const char *path, unsigned id) {
    char line[32];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    write_file(path, line);
}

static void own_the_mounts(void) {
    uid_t user = geteuid();
    gid_t group = getegid();
    if (unshare(CLONE_NEWNS) < 0) {
        must(unshare(CLONE_NEWUSER | CLONE_NEWNS), "unshare");
        write_file("/proc/self/setgroups", "deny");
        map_to_itself("/proc/self/uid_map", user);
        map_to_itself("/proc/self/gid_map", group);
    }
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "/");
}

// Folders go by their descriptors, since a name may hold the commas that part the options.
static void cover(const char *folder, int real) {
    char upper[32], work[32], options[128];
    snprintf(upper, sizeof upper, "upper%d", real);
    snprintf(work, sizeof work, "work%d", real);
    snprintf(options, sizeof options, "lowerdir=/proc/self/fd/%d,upperdir=%s,workdir=%s,userxattr",
             real, upper, work);
    must(mkdir(upper, S_IRWXU), upper);
    must(mkdir(work, S_IRWXU), work);
    must(mount("overlay", folder, "overlay", 0, options), folder);
}

static void uncover(const char *folder, int real) {
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", real);
    must(mount(source, folder, NULL, MS_BIND | MS_REC, NULL), folder);
}

static int open_folder(const char *path) {
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    must(folder, path);
    return folder;
}

int main(int argc, char **argv) {
    int count = 0;
    while (count + 2 < argc && strcmp(argv[count + 2], "--") != 0) {
        count++;
    }
    if (count + 3 >= argc || count > MAX_FOLDERS) {
        errx(CANNOT_RUN, "usage: overlay EMPTY_FOLDER [FOLDER | +FOLDER]... -- PROGRAM ARG...");
    }
    char **folders = argv + 2;
    char **program = folders + count + 1;

    own_the_mounts();
    int start = open_folder(".");
    int real[MAX_FOLDERS];
    for (int i = 0; i < count; i++) {
        real[i] = open_folder(folders[i] + (folders[i][0] == '+'));
    }
    must(mount("tmpfs", argv[1], "tmpfs", 0, NULL), argv[1]);
    must(chdir(argv[1]), argv[1]);
    for (int i = 0; i < count; i++) {
        if (folders[i][0] == '+') {
            uncover(folders[i] + 1, real[i]);
        } else {
            cover(folders[i], real[i]);
        }
    }
    must(fchdir(start), "the working folder");
    execvp(program[0], program);
    err(CANNOT_RUN, "%s", program[0]);
}
