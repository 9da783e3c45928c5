#include "sandbox.h"

#include "areas.h"
#include "mirror.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HOME "/dev/shm/home"

enum {
    PLAYER_ID = 1000 // the same on every machine, and not root, who would keep the right to mount
};

// The folders that the options name. All are opened before any mount can hide one.
typedef struct {
    int *private, *shared;
} named_folders_t;

static char unconfined_store[PATH_MAX];
static uid_t user;
static gid_t group;

// ---- Namespaces --------------------------------------------------------------------------------

static _Noreturn void lack_namespaces(const char *action) {
    give_up("cannot %s: %s. The sandbox that protects your files needs Linux 5.12 and user "
            "namespaces. On Ubuntu 24.04 and GitHub's runners, allow them with `sudo sysctl -w "
            "kernel.apparmor_restrict_unprivileged_userns=0`. In Docker, add `--security-opt "
            "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
            "systempaths=unconfined` to `docker run`. Or pass --unconfined, if the game may change "
            "the files here",
            action, strerror(errno));
}

static void need(int result, const char *action) {
    if (result < 0)
        lack_namespaces(action);
}

pid_t fork_into_sandbox(const sandbox_options_t *options) {
    user = geteuid();
    group = getegid();
    int flags = options->ported ? CLONE_PARENT : 0;
    if (!options->unconfined)
        flags |= CLONE_NEWUSER | CLONE_NEWNS | (options->ported ? 0 : CLONE_NEWPID | CLONE_NEWIPC);
    if (!flags)
        return must(fork(), "start a process");
    pid_t child = (pid_t)syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
    need(child, "make namespaces");
    return child;
}

static int write_setting(const char *process, const char *name, const char *text) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%s/%s", process, name);
    int file = open(path, O_WRONLY | O_CLOEXEC);
    int result = file < 0 ? file : (int)write(file, text, strlen(text));
    if (file >= 0)
        close(file);
    return result;
}

static void map_id(const char *process, const char *name, unsigned inside, unsigned outside) {
    char map[32];
    snprintf(map, sizeof map, "%u %u 1", inside, outside);
    need(write_setting(process, name, map), "become the sandbox's user");
}

static void become_player(void) {
    need(write_setting("self", "setgroups", "deny"), "become the sandbox's user");
    map_id("self", "uid_map", PLAYER_ID, user);
    map_id("self", "gid_map", PLAYER_ID, group);
}

// Only root may map every id, and needs that to go on reading other users' files.
void map_user_of(pid_t supervisor) {
    static const char everybody[] = "0 0 4294967295";
    char process[16];
    snprintf(process, sizeof process, "%d", supervisor);
    need(write_setting(process, "setgroups", "deny"), "become the sandbox's user");
    if (user != 0 || write_setting(process, "uid_map", everybody) < 0)
        map_id(process, "uid_map", user, user);
    if (user != 0 || write_setting(process, "gid_map", everybody) < 0)
        map_id(process, "gid_map", group, group);
}

void join_sandbox(pid_t supervisor) {
    int process = (int)syscall(SYS_pidfd_open, supervisor, 0);
    need(process < 0 ? process : setns(process, CLONE_NEWUSER | CLONE_NEWNS), "join the sandbox");
    close(process);
}

// ---- Mounts ------------------------------------------------------------------------------------

static void mount_store(const sandbox_options_t *options, const char *path) {
    char size[32];
    snprintf(size, sizeof size, "size=%" PRIu64 "m", options->room_mb);
    need(mount("store", path, "tmpfs", MS_NOSUID | MS_NODEV, size), "mount a tmpfs");
    open_store(path, user == 0);
}

static void add_device(int source, const char *path) {
    close(must(creat(path, 0), "make a device"));
    bind_mount(source, path, MS_NODEV);
    close(source);
}

// The store is mounted on /dev, and the new /dev over it.
static void replace_devices(const sandbox_options_t *options, int terminal) {
    static const char *const harmless[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                           "/dev/random", "/dev/urandom", "/dev/tty"};
    static const char *const links[][2] = {{"/proc/self/fd", "/dev/fd"},
                                           {"pts/ptmx", "/dev/ptmx"},
                                           {"fd/0", "/dev/stdin"},
                                           {"fd/1", "/dev/stdout"},
                                           {"fd/2", "/dev/stderr"}};
    int devices[COUNT_OF(harmless)];
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        devices[i] = must(open(harmless[i], O_PATH | O_CLOEXEC), "find a device");
    char name[PATH_MAX] = "";
    must((int)readlink(path_to(terminal).text, name, sizeof name - 1), "name the terminal");
    int console = must(open(name, O_PATH | O_CLOEXEC), "find the terminal");

    mount_store(options, "/dev");
    need(mount("dev", "/dev", "tmpfs", MS_NOSUID, "mode=755"), "mount a tmpfs");
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        add_device(devices[i], harmless[i]);
    add_device(console, "/dev/console"); // where ttyname finds it, by the same name every time
    for (size_t i = 0; i < COUNT_OF(links); i++)
        must(symlink(links[i][0], links[i][1]), "make a link");
    must(mkdir("/dev/pts", S_IRWXU), "make /dev/pts");
    mount("pts", "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, "ptmxmode=666"); // for its own ptys
    must(mkdir("/dev/shm", S_IRWXU), "make /dev/shm");
    need(change_mount("/dev", 0, MS_RDONLY, 0), "protect /dev");
}

static int *open_folders(const folder_list_t *list, const char *action) {
    int *opened = list->count ? allocate(list->count * sizeof *opened) : NULL;
    for (int i = 0; i < list->count; i++)
        opened[i] = must(open_folder(list->paths[i]), action);
    return opened;
}

static named_folders_t open_named_folders(const sandbox_options_t *options) {
    return (named_folders_t){.private = open_folders(&options->private, "open a private folder"),
                             .shared = open_folders(&options->shared, "open a shared folder")};
}

static void free_named_folders(named_folders_t *folders) {
    free(folders->private);
    free(folders->shared);
}

static void add_private_folders(const sandbox_options_t *options, const named_folders_t *folders) {
    for (int i = 0; i < options->private.count; i++)
        add_private(options->private.paths[i], folders->private[i]);
}

static void add_shared_folders(const sandbox_options_t *options, const named_folders_t *folders) {
    for (int i = 0; i < options->shared.count; i++)
        add_shared(options->shared.paths[i], folders->shared[i]);
}

// ---- A hosted game's sandbox -------------------------------------------------------------------

// Returns a folder of the store that holds the home, as "home".
static int make_home(int original) {
    int folder = must(folder_in_store("home", 0), "make a home");
    must(mkdirat(folder, "home", S_IRWXU), "make a home");
    if (original >= 0) {
        int home = must(openat(folder, "home", O_RDONLY | O_CLOEXEC), "make a home");
        must(copy_folder(original, home) ? 0 : -1, "fill the home");
        close(home);
    }
    return folder;
}

static const char *set_up_unconfined(const sandbox_options_t *options, int original_home) {
    static char home[sizeof unconfined_store + sizeof "/home-0/home"];
    const char *temporary = getenv("TMPDIR");
    snprintf(unconfined_store, sizeof unconfined_store, "%s/doubletake-host-XXXXXX",
             temporary && *temporary == '/' ? temporary : "/tmp");
    must(mkdtemp(unconfined_store) ? 0 : -1, "make a home");
    open_store(unconfined_store, user == 0);
    if (options->keeps_home) {
        add_home(options->home, original_home);
        return options->home;
    }
    snprintf(home, sizeof home, "%s/home-0/home", unconfined_store);
    add_home(home, make_home(original_home));
    return home;
}

// Most games write to these. Any other folder becomes private when the game first needs it.
static void add_usual_folders(void) {
    static const struct {
        const char *path;
        bool belongs_to_games; // the group, whose files only a copy can change
    } usual[] = {
        {"/tmp", false}, {"/var/tmp", false}, {"/var/games", true}, {"/var/lib/games", true}};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        int original = open_folder(usual[i].path);
        if (original >= 0 && usual[i].belongs_to_games)
            add_copy(usual[i].path, original);
        else if (original >= 0)
            add_overlay(usual[i].path, original);
    }
}

// `original` is for a folder in the user's /dev/shm, which the game's own has replaced.
static void add_games_folder(const char *path, int original) {
    if (is_within(path, "/dev"))
        add_overlay(path, original);
    else
        make_writable(path, "");
}

const char *set_up_sandbox(const sandbox_options_t *options, const char *program, int terminal) {
    int original_home = options->home ? must(open_folder(options->home), "read the home") : -1;
    if (options->unconfined)
        return set_up_unconfined(options, original_home);

    become_player();
    need(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "detach the mounts");
    need(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL), "mount /proc");
    need(change_mount("/", AT_RECURSIVE, MS_RDONLY | MS_NOSUID | MS_NODEV, 0),
         "protect your files");

    char program_folder[PATH_MAX];
    must(realpath(program, program_folder) ? 0 : -1, "find the game's folder");
    *strrchr(program_folder, '/') = '\0';
    int original_program_folder = open_folder(program_folder);
    int original_folder = open_folder(options->folder);
    int changes = options->changes ? must(open_folder(options->changes), "keep the changes") : -1;
    named_folders_t named = open_named_folders(options);

    replace_devices(options, terminal);
    if (options->changes)
        keep_changes_in(changes);
    int memory = make_home(options->keeps_home ? -1 : original_home);
    bind_mount(memory, "/dev/shm", 0);
    if (options->keeps_home) {
        bind_mount(original_home, HOME, MS_RDONLY);
        add_home(HOME, must(open_folder(HOME), "open the home"));
    }
    add_home("/dev/shm", memory);
    add_usual_folders();
    add_private_folders(options, &named);
    if (*program_folder && !is_within(program_folder, "/usr") &&
        strcmp(program_folder, options->folder) != 0)
        add_games_folder(program_folder, original_program_folder);
    add_games_folder(options->folder, original_folder);
    add_shared_folders(options, &named);
    free_named_folders(&named);
    if (options->changes)
        add_changed_areas();
    return HOME;
}

void clear_sandbox(void) {
    if (*unconfined_store)
        remove_tree(AT_FDCWD, unconfined_store);
}

// ---- A ported game's sandbox -------------------------------------------------------------------

void set_up_ported_sandbox(const sandbox_options_t *options) {
    need(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "detach the mounts");
    need(change_mount("/", AT_RECURSIVE, MS_RDONLY, 0), "protect your files");
    change_mount("/proc", 0, 0, MS_RDONLY); // gdb changes the game's memory through it

    char memory[PATH_MAX];
    must(realpath("/dev/shm", memory) ? 0 : -1, "find /dev/shm");
    int original_memory = must(open_folder(memory), "open /dev/shm");
    named_folders_t named = open_named_folders(options);
    mount_store(options, memory);
    if (!add_overlay(memory, original_memory)) {
        int empty = must(folder_in_store("memory", 0), "make a private folder");
        add_copy(memory, empty);
    }
    add_private_folders(options, &named);
    // These cannot wait until they are needed, because a folder that the game has opened stays as
    // it was then.
    char home[PATH_MAX];
    if (getenv("HOME") && realpath(getenv("HOME"), home))
        make_writable(home, "");
    make_writable("/tmp", "");
    make_writable(options->folder, "");
    add_shared_folders(options, &named);
    free_named_folders(&named);
}
