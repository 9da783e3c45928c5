#include "areas.h"

#include "mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SLASH_IN_NAMES '\\'

enum {
    DESCRIPTORS_PER_AREA = 3,
    SPARE_DESCRIPTORS = 64,     // for the supervisor's own, and for copying nested folders
    UNMAPPED_ID = 65534,        // how the sandbox shows every other user and group
    LIKELY_SAVE_BYTES = 1 << 20 // a larger file is probably an asset, and is not copied in advance
};

typedef enum {
    AREA_OVERLAY,
    AREA_COPY,
    AREA_SHARED
} area_kind_t;

// Its descriptors are those of a mirror_t.
typedef struct {
    char *path;
    area_kind_t kind;
    int original, target, changes;
} area_t;

static area_t *areas; // in the order in which they were made
static int area_count;
static int store = -1;
static int kept_changes = -1;
static struct timespec epoch;
static bool is_root;

// ---- The store and the list of areas -----------------------------------------------------------

void open_store(const char *path, bool user_is_root) {
    store = must(open_folder(path), "open the store");
    is_root = user_is_root;
    clock_gettime(CLOCK_REALTIME_COARSE, &epoch);
}

int folder_in_store(const char *kind, int number) {
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s-%d", kind, number);
    mkdirat(store, name, S_IRWXU);
    return openat(store, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void keep_changes_in(int folder) {
    char path[sizeof(short_path_t) + sizeof "/kept"];
    snprintf(path, sizeof path, "%s/kept", path_to(store).text);
    must(mkdir(path, S_IRWXU), "keep the game's changes");
    bind_mount(folder, path, MS_RDONLY);
    kept_changes = must(open_folder(path), "keep the game's changes");
}

static int new_folder(void) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, ".folder-%d", count++);
    int parent = kept_changes < 0 ? store : kept_changes;
    remove_tree(parent, name);
    mkdirat(parent, name, S_IRWXU);
    return must(openat(parent, name, O_RDONLY | O_CLOEXEC), "make a private folder");
}

static void replace_all(char *text, char old, char new) {
    for (char *at = text; (at = strchr(at, old));)
        *at = new;
}

static int folder_for_changes(const char *path) {
    char name[NAME_MAX + 1];
    if (kept_changes < 0 || snprintf(name, sizeof name, "%s", path) > NAME_MAX)
        return new_folder();
    replace_all(name, '/', SLASH_IN_NAMES);
    mkdirat(kept_changes, name, S_IRWXU);
    return must(openat(kept_changes, name, O_RDONLY | O_CLOEXEC), "make a private folder");
}

bool copy_folder(int source, int target) {
    return mirror((mirror_t){source, target, -1, -1}, epoch);
}

// The innermost area that holds `path`, other than `except`. NULL if there is none.
static const area_t *area_around(const char *path, const area_t *except) {
    const area_t *found = NULL;
    for (int i = 0; i < area_count; i++) {
        const area_t *area = &areas[i];
        if (area != except && is_within(path, area->path) &&
            (!found || strlen(area->path) >= strlen(found->path)))
            found = area;
    }
    return found;
}

static const char *path_in(const area_t *area, const char *path) {
    const char *rest = path + strlen(area->path);
    return *rest ? rest + 1 : ".";
}

// The result, and every other pointer to an area, lasts until the next call.
static const area_t *append_area(area_t area) {
    // Running out of descriptors later would look like a fault of the game's.
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    if ((rlim_t)area_count * DESCRIPTORS_PER_AREA + SPARE_DESCRIPTORS > files.rlim_cur)
        give_up("the game writes to more than %d separate folders; list one that holds several "
                "of them as 'private' in the target file, or raise `ulimit -n`",
                area_count);
    areas = resize_array(areas, area_count + 1, sizeof *areas);
    areas[area_count] = area;
    return &areas[area_count++];
}

// Its mount has hidden the earlier areas inside it, so those move on top of it again.
static void add_area(const char *path, area_kind_t kind, int original, int changes) {
    int target = must(open_folder(path), "open a private folder");
    const area_t *added = append_area((area_t){strdup(path), kind, original, target, changes});
    for (const area_t *inner = areas; inner < added; inner++)
        if (strcmp(inner->path, path) != 0 && area_around(inner->path, inner) == added)
            must(mount(path_to(inner->target).text, inner->path, NULL, MS_MOVE, NULL),
                 "move a private folder");
}

// ---- Making areas ------------------------------------------------------------------------------

// An overlay costs nothing, however large the folder. But it cannot change a foreign file or
// folder: one of another user or group, such as a team's, or the scores of the group `games`.
static bool is_foreign(const struct stat *status) {
    return (status->st_uid == UNMAPPED_ID && geteuid() != UNMAPPED_ID) ||
           (status->st_gid == UNMAPPED_ID && getegid() != UNMAPPED_ID);
}

static bool is_writable_outside(int folder, const char *name) {
    return is_root || faccessat(folder, name, W_OK, 0) == 0 || errno == EROFS;
}

// Copies the small foreign files that lie directly in the folder, and the one called `wanted`.
static void copy_foreign_files(int original, int changes, const char *wanted) {
    struct stat status;
    if (fstat(original, &status) == 0 && status.st_mode & S_ISVTX && !*wanted)
        return; // a folder like /tmp holds many files, and they are other people's
    DIR *listing = fdopendir(openat(original, ".", O_RDONLY | O_CLOEXEC));
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (fstatat(original, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode) &&
            is_foreign(&status) && is_writable_outside(original, name) &&
            faccessat(original, name, R_OK, 0) == 0 &&
            (status.st_size <= LIKELY_SAVE_BYTES || strcmp(name, wanted) == 0) &&
            !copy_file(original, changes, name, &status) && errno != EEXIST)
            unlinkat(changes, name, 0);
    }
    if (listing)
        closedir(listing);
}

static bool overlay(const char *path, int original, const char *wanted) {
    char settings[4 * sizeof(short_path_t)];
    int changes = folder_for_changes(path);
    int work = new_folder();
    copy_foreign_files(original, changes, wanted);
    snprintf(settings, sizeof settings, "lowerdir=%s,upperdir=%s,workdir=%s,userxattr,volatile",
             path_to(original).text, path_to(changes).text, path_to(work).text);
    bool mounted = mount("overlay", path, "overlay", MS_NOSUID | MS_NODEV, settings) == 0;
    fchmodat(work, "work", S_IRWXU, 0); // the kernel makes it so that its owner cannot empty it
    close(work);
    if (mounted)
        add_area(path, AREA_OVERLAY, original, changes);
    else
        close(changes);
    return mounted;
}

bool add_overlay(const char *path, int original) {
    const area_t *area = area_around(path, NULL);
    if (area && strcmp(area->path, path) == 0)
        return true;
    make_mount_point(path);
    return overlay(path, original, "");
}

void add_copy(const char *path, int original) {
    int changes = folder_for_changes(path);
    int earlier = new_folder();
    if (!copy_folder(changes, earlier) || !copy_folder(original, changes) ||
        !copy_folder(earlier, changes))
        give_up("cannot make a private copy of %s: %s; name a smaller folder", path,
                strerror(errno));
    mirror((mirror_t){-1, earlier, earlier, -1}, epoch); // empties it
    close(earlier);
    make_mount_point(path);
    bind_mount(changes, path, 0);
    add_area(path, AREA_COPY, -1, changes);
}

void add_private(const char *path, int original) {
    struct stat status;
    if (fstat(original, &status) < 0 || is_foreign(&status) || !add_overlay(path, original))
        add_copy(path, original);
}

void add_shared(const char *path, int original) {
    make_mount_point(path);
    bind_mount(original, path, MS_RDONLY);
    add_area(path, AREA_SHARED, -1, -1);
}

void add_home(const char *path, int folder) {
    append_area((area_t){strdup(path), AREA_COPY, -1, folder, folder});
}

// ---- Making areas when the game needs them -----------------------------------------------------

// The real folder at `path`, or -1 if only the game has one there.
static int open_original(const char *path) {
    const area_t *area = area_around(path, NULL);
    if (!area)
        return open_folder(path);
    return openat(area->original, path_in(area, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

// A copy has no original on which an overlay could lie, so the changes are copied into it.
static void copy_changes_into(const char *path) {
    int changes = folder_for_changes(path);
    int target = must(open_folder(path), "open a private folder");
    if (!copy_folder(changes, target))
        give_up("cannot copy the saves into %s: %s", path, strerror(errno));
    close(target);
    close(changes);
}

void add_changed_areas(void) {
    struct dirent **entries = NULL;
    int count = scandirat(kept_changes, ".", &entries, NULL, alphasort); // outer folders first
    for (int i = 0; i < count; i++) {
        char *path = entries[i]->d_name;
        replace_all(path, SLASH_IN_NAMES, '/');
        const area_t *area = area_around(path, NULL);
        bool is_missing = *path == '/' && !(area && strcmp(area->path, path) == 0);
        bool is_in_copy = area && area->kind == AREA_COPY;
        int original = is_missing && !is_in_copy ? open_original(path) : -1;
        if (is_missing && is_in_copy) {
            copy_changes_into(path);
        } else if (original >= 0 && !overlay(path, original, "")) {
            add_copy(path, original);
            close(original);
        }
        free(entries[i]);
    }
    free(entries);
}

bool may_user_write(const char *folder, const char *name) {
    int original = open_original(folder);
    if (original < 0)
        return false;
    bool exists = faccessat(original, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
    bool may = is_writable_outside(original, exists ? name : ".");
    close(original);
    return may;
}

static bool is_foreign_path(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && is_foreign(&status);
}

// The length of the outermost folder from which an overlay would reach `folder`. The fewer areas
// there are, the better: the game cannot rename a file from one into another.
static size_t outermost_length(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    const area_t *area = area_around(folder, NULL);
    size_t length = strlen(path);
    while (!is_foreign_path(path)) {
        *strrchr(path, '/') = '\0';
        if (!*path || (area && strcmp(path, area->path) == 0) || !may_user_write(path, ""))
            break;
        length = strlen(path);
    }
    return length;
}

static bool has_foreign_part(const area_t *area, const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (; strlen(path) > strlen(area->path); *strrchr(path, '/') = '\0')
        if (is_foreign_path(path))
            return true;
    return false;
}

// The kernel refuses to keep the changes inside the overlaid folder itself, or on an overlay.
static bool overlay_or_keep_in_memory(const char *path, int original, const char *wanted) {
    int kept = kept_changes;
    bool mounted = overlay(path, original, wanted);
    kept_changes = -1;
    mounted = mounted || (kept >= 0 && overlay(path, original, wanted));
    kept_changes = kept;
    return mounted;
}

bool make_writable(const char *folder, const char *name) {
    const area_t *area = area_around(folder, NULL);
    if (area && area->kind != AREA_OVERLAY)
        return true;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    bool foreign_file = *name && is_foreign_path(path);
    if ((area && !foreign_file && !has_foreign_part(area, folder)) || !may_user_write(folder, name))
        return true;
    // A second overlay would hide what the game has written to the first.
    if (area && faccessat(area->changes, path_in(area, folder), F_OK, 0) == 0)
        return false;

    // The kernel refuses to overlay a folder that has a mount in it, so try each on the way down.
    size_t end = strlen(folder);
    for (size_t length = foreign_file ? end : outermost_length(folder); length <= end; length++) {
        if (length == 1 || (folder[length] != '/' && length != end))
            continue;
        snprintf(path, sizeof path, "%.*s", (int)length, folder);
        int original = open_original(path);
        if (length < end ? overlay(path, original, "")
                         : overlay_or_keep_in_memory(path, original, name))
            return true;
        close(original);
    }
    return false;
}

bool can_remove_folder(const char *parent, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", parent, name);
    const area_t *area = area_around(path, NULL);
    bool is_fixed = area && (strcmp(area->path, path) == 0 || is_foreign_path(path));
    return !is_fixed || !may_user_write(parent, "");
}

bool is_overlaid(const char *folder) {
    const area_t *area = area_around(folder, NULL);
    return area && area->kind == AREA_OVERLAY &&
           faccessat(area->original, path_in(area, folder), F_OK, 0) == 0;
}

void reveal_socket_or_pipe(const char *path) {
    const area_t *area = area_around(path, NULL);
    if (!area || area->kind != AREA_OVERLAY ||
        faccessat(area->changes, path_in(area, path), F_OK, 0) == 0)
        return;
    struct statx seen;
    if (statx(AT_FDCWD, path, 0, STATX_TYPE, &seen) < 0 ||
        !(S_ISSOCK(seen.stx_mode) || S_ISFIFO(seen.stx_mode)) ||
        seen.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        return;
    int channel = openat(area->original, path_in(area, path), O_PATH | O_CLOEXEC);
    mount(path_to(channel).text, path, NULL, MS_BIND, NULL);
    close(channel);
}

bool is_made_by_game(const char *path) {
    const area_t *area = area_around(path, NULL);
    return area && area->kind != AREA_SHARED &&
           faccessat(area->changes, path_in(area, path), F_OK, 0) == 0;
}

// ---- Snapshots ---------------------------------------------------------------------------------

// An overlay that is younger than the snapshot has an empty folder in it, and loses its changes.
static bool mirror_areas(int slot, bool back) {
    char kind[sizeof "slot-2147483647"];
    snprintf(kind, sizeof kind, "slot-%d", slot);
    bool done = true;
    for (int i = 0; done && i < area_count; i++) {
        const area_t *area = &areas[i];
        if (area->kind == AREA_SHARED)
            continue;
        int kept = folder_in_store(kind, i);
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
