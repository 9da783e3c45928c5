#include "sandbox.h"

#include "../shim/filter.h"
#include "mirror.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>

#define HOME "/dev/shm/home"
#define ROOM "size=1g" // for all private folders, and their snapshots

enum {
    PLAYER_ID = 1000, // the same on every machine, and not root, who would keep the right to mount
    MAX_AREAS = MAX_FOLDERS + 8
};

// A private folder. Its descriptors are those of a mirror_t.
typedef struct {
    const char *path;
    bool may_overlay, may_copy;
    int original, target, changes;
} area_t;

typedef struct {
    char text[sizeof "/proc/self/fd//" + 32];
} short_path_t;

static area_t areas[MAX_AREAS];
static int area_count;
static int store = -1; // holds the areas' contents, and is hidden from the game
static char unconfined_store[PATH_MAX];
static struct timespec epoch;
static uid_t user;
static gid_t group;

static _Noreturn void lack_namespaces(const char *action) {
    give_up(
        "cannot %s: %s. The sandbox needs Linux 5.12 and user namespaces, which containers and "
        "AppArmor may forbid. Allow them, or pass --unconfined if the game may change your files",
        action, strerror(errno));
}

static void need(int result, const char *action) {
    if (result < 0)
        lack_namespaces(action);
}

pid_t fork_into_sandbox(const options_t *options) {
    user = geteuid();
    group = getegid();
    if (options->unconfined)
        return must(fork(), "start a process");
    int flags = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC;
    pid_t child = (pid_t)syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
    need(child, "make namespaces");
    return child;
}

static void write_setting(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    need(file < 0 ? file : (int)write(file, text, strlen(text)), "become the sandbox's user");
    close(file);
}

static void become_player(void) {
    char map[32];
    write_setting("/proc/self/setgroups", "deny");
    snprintf(map, sizeof map, "%d %u 1", PLAYER_ID, user);
    write_setting("/proc/self/uid_map", map);
    snprintf(map, sizeof map, "%d %u 1", PLAYER_ID, group);
    write_setting("/proc/self/gid_map", map);
}

// ---- Mounts ------------------------------------------------------------------------------------

static short_path_t path_to(int descriptor) {
    short_path_t path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int folder_in_store(const char *kind, int number) {
    char name[32];
    snprintf(name, sizeof name, "%s-%d", kind, number);
    mkdirat(store, name, S_IRWXU);
    return openat(store, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

// The flags are those of mount, which mount_setattr shares. Older glibc has no wrapper for it.
static int change_mount(const char *path, unsigned flags, uint64_t set, uint64_t clear) {
    uint64_t attributes[4] = {set, clear};
    return (int)syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes, sizeof attributes);
}

// For a folder that lay in the user's /dev/shm, which the game's own has replaced.
static void make_place(const char *path) {
    char part[PATH_MAX];
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] == '/' || !path[end]) {
            snprintf(part, sizeof part, "%.*s", (int)end, path);
            mkdir(part, S_IRWXU);
        }
    }
}

static void bind_mount(int source, const char *path, uint64_t allowed) {
    if (mount(path_to(source).text, path, NULL, MS_BIND | MS_REC, NULL) < 0 ||
        change_mount(path, 0, 0, allowed) < 0)
        give_up("cannot let the game use %s: %s", path, strerror(errno));
}

static void add_device(int source, const char *path) {
    close(must(creat(path, 0), "make a device"));
    bind_mount(source, path, MS_NODEV);
    close(source);
}

// The store is mounted on /dev, and the new /dev over it.
static void replace_devices(int terminal) {
    static const char *const harmless[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                           "/dev/random", "/dev/urandom", "/dev/tty"};
    static const char *const links[][2] = {{"/proc/self/fd", "/dev/fd"},
                                           {"fd/0", "/dev/stdin"},
                                           {"fd/1", "/dev/stdout"},
                                           {"fd/2", "/dev/stderr"}};
    int devices[COUNT_OF(harmless)];
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        devices[i] = must(open(harmless[i], O_PATH | O_CLOEXEC), "find a device");
    char name[PATH_MAX] = "";
    must((int)readlink(path_to(terminal).text, name, sizeof name - 1), "name the terminal");
    int console = must(open(name, O_PATH | O_CLOEXEC), "find the terminal");

    need(mount("store", "/dev", "tmpfs", MS_NOSUID | MS_NODEV, ROOM), "mount a tmpfs");
    store = must(open_folder("/dev"), "open the store");
    need(mount("dev", "/dev", "tmpfs", MS_NOSUID, "mode=755"), "mount a tmpfs");
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        add_device(devices[i], harmless[i]);
    add_device(console, "/dev/console"); // where ttyname finds it, by the same name every time
    for (size_t i = 0; i < COUNT_OF(links); i++)
        must(symlink(links[i][0], links[i][1]), "make a link");
    must(mkdir("/dev/shm", S_IRWXU), "make /dev/shm");
    need(change_mount("/dev", 0, MS_RDONLY, 0), "protect /dev");
}

// ---- Private folders ---------------------------------------------------------------------------

// An overlay costs nothing, however large the folder, but can change only the user's own files.
// Scores belong to the group `games`, so they need a copy.
static void plan_area(const char *path, bool may_overlay, bool may_copy) {
    int original = strcmp(path, "/") == 0 ? -1 : open_folder(path);
    if (original < 0)
        return;
    int place = area_count++;
    for (; place > 0 && strlen(areas[place - 1].path) > strlen(path); place--)
        areas[place] = areas[place - 1]; // outer folders are mounted first
    areas[place] = (area_t){path, may_overlay, may_copy, original, -1, -1};
}

static bool is_own(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == PLAYER_ID && status.st_gid == PLAYER_ID;
}

static void plan_areas(const options_t *options, const char *program) {
    static char program_folder[PATH_MAX];
    plan_area("/tmp", true, false);
    plan_area("/var/tmp", true, false);
    plan_area("/var/games", false, true);
    plan_area("/var/lib/games", false, true);
    for (int i = 0; i < options->private.count; i++)
        plan_area(options->private.paths[i], is_own(options->private.paths[i]), true);
    if (is_own(options->folder))
        plan_area(options->folder, true, false);
    if (realpath(program, program_folder)) {
        *strrchr(program_folder, '/') = '\0';
        if (is_own(program_folder) && strncmp(program_folder, "/usr/", strlen("/usr/")) != 0)
            plan_area(program_folder, true, false);
    }
}

static bool overlay(const area_t *area, int number) {
    char settings[4 * sizeof(short_path_t)];
    int work = folder_in_store("work", number);
    snprintf(settings, sizeof settings, "lowerdir=%s,upperdir=%s,workdir=%s,userxattr",
             path_to(area->original).text, path_to(area->changes).text, path_to(work).text);
    bool mounted = mount("overlay", area->path, "overlay", MS_NOSUID | MS_NODEV, settings) == 0;
    close(work);
    return mounted;
}

static void copy(area_t *area) {
    if (!mirror((mirror_t){area->original, area->changes, -1, -1}, epoch))
        give_up("cannot make a private copy of %s: %s; name a smaller folder", area->path,
                strerror(errno));
    bind_mount(area->changes, area->path, 0);
    close(area->original);
    area->original = -1;
}

// One that can be neither overlaid nor copied stays as it was: read-only, or part of another.
static void mount_areas(void) {
    int mounted = 0;
    for (int i = 0; i < area_count; i++) {
        area_t area = areas[i];
        if (mounted && !area.may_copy && strcmp(areas[mounted - 1].path, area.path) == 0)
            continue;
        make_place(area.path);
        area.changes = must(folder_in_store("area", i), "make a private folder");
        if (!area.may_overlay || !overlay(&area, i)) {
            if (!area.may_copy)
                continue;
            copy(&area);
        }
        area.target = must(open_folder(area.path), "open a private folder");
        areas[mounted++] = area;
    }
    area_count = mounted;
}

// The area is the folder that holds it.
static area_t make_home(int original) {
    int folder = must(folder_in_store("home", 0), "make a home");
    must(mkdirat(folder, "home", S_IRWXU), "make a home");
    if (original >= 0) {
        int home = must(openat(folder, "home", O_RDONLY | O_CLOEXEC), "make a home");
        must(mirror((mirror_t){original, home, -1, -1}, epoch) ? 0 : -1, "fill the home");
        close(home);
    }
    return (area_t){.original = -1, .target = folder, .changes = folder};
}

static const char *furnish_unconfined(int original_home) {
    static char home[sizeof unconfined_store + sizeof "/home-0/home"];
    const char *temporary = getenv("TMPDIR");
    snprintf(unconfined_store, sizeof unconfined_store, "%s/doubletake-host-XXXXXX",
             temporary && *temporary == '/' ? temporary : "/tmp");
    store = must(mkdtemp(unconfined_store) ? open_folder(unconfined_store) : -1, "make a home");
    areas[area_count++] = make_home(original_home);
    snprintf(home, sizeof home, "%s/home-0/home", unconfined_store);
    return home;
}

const char *furnish_sandbox(const options_t *options, const char *program, int terminal) {
    clock_gettime(CLOCK_REALTIME_COARSE, &epoch);
    int original_home = options->home ? must(open_folder(options->home), "read the home") : -1;
    if (options->unconfined)
        return options->keeps_home ? options->home : furnish_unconfined(original_home);

    become_player();
    need(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "detach the mounts");
    need(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL), "mount /proc");
    need(change_mount("/", AT_RECURSIVE, MS_RDONLY | MS_NOSUID | MS_NODEV, 0),
         "protect your files");

    // All are opened before any is covered.
    int shared[MAX_FOLDERS] = {0};
    for (int i = 0; i < options->shared.count; i++)
        shared[i] = must(open_folder(options->shared.paths[i]), "open a shared folder");
    plan_areas(options, program);

    replace_devices(terminal);
    area_t home = make_home(original_home);
    bind_mount(home.target, "/dev/shm", 0);
    if (options->keeps_home)
        bind_mount(original_home, HOME, MS_RDONLY);
    mount_areas();
    areas[area_count++] = home;
    for (int i = 0; i < options->shared.count; i++) {
        make_place(options->shared.paths[i]);
        bind_mount(shared[i], options->shared.paths[i], MS_RDONLY);
    }
    return HOME;
}

void clear_sandbox(void) {
    if (*unconfined_store)
        remove_tree(AT_FDCWD, unconfined_store);
}

static bool mirror_areas(int slot, bool back) {
    bool done = true;
    for (int i = 0; done && i < area_count; i++) {
        const area_t *area = &areas[i];
        int kept = folder_in_store("slot", slot * MAX_AREAS + i);
        if (kept < 0)
            return false;
        done = mirror(back ? (mirror_t){kept, area->target, area->changes, area->original}
                           : (mirror_t){area->changes, kept, kept, -1},
                      epoch);
        close(kept);
    }
    return done;
}

bool save_folders(int slot) {
    return mirror_areas(slot, false);
}

bool restore_folders(int slot) {
    return mirror_areas(slot, true);
}

// A network namespace would leave the sockets that are files, such as D-Bus's and Docker's.
void cut_off_network(void) {
    struct sock_filter statements[] = {
        // clang-format off
        LOAD_CALL,
        IF_IS(SYS_socket, 1), REFUSE(EACCES),
        IF_IS(SYS_connect, 1), REFUSE(EACCES),
        IF_IS(SYS_io_uring_setup, 1), REFUSE(ENOSYS),
        IF_IS_NOT(SYS_socketpair, 1), ALLOW,
        // One end of a pair for datagrams can send to any address.
        LOAD(args[1]), KEEP_BITS(0xf),
        IF_IS(SOCK_STREAM, 1), ALLOW,
        IF_IS(SOCK_SEQPACKET, 1), ALLOW,
        REFUSE(EACCES),
        // clang-format on
    };
    if (!FILTER_ARCH)
        give_up("games can be hosted on x86-64 and AArch64 only");
    if (!install_filter(statements, COUNT_OF(statements)))
        give_up("cannot cut off the network: %s; the kernel needs seccomp", strerror(errno));
}
