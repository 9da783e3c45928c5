#include "writes.h"

#include "areas.h"
#include "refusals.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ALWAYS NO_ARGUMENT, 0
#define WRITING (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)

enum {
    MAX_LINKS = 40 // as many as Linux follows
};

const path_call_t path_calls[] = {
    {SYS_openat, USE_FILE, 0, 1, 2, WRITING},
    {SYS_truncate, USE_FILE, NO_ARGUMENT, 0, ALWAYS},
    {SYS_fchmodat, USE_FILE, 0, 1, ALWAYS},
    {SYS_utimensat, USE_FILE, 0, 1, ALWAYS},
    {SYS_mkdirat, USE_NEW, 0, 1, ALWAYS},
    {SYS_mknodat, USE_NEW, 0, 1, ALWAYS},
    {SYS_symlinkat, USE_NEW, 1, 2, ALWAYS},
    {SYS_linkat, USE_NEW, 2, 3, ALWAYS},
    {SYS_unlinkat, USE_ENTRY, 0, 1, ALWAYS},
    {SYS_renameat2, USE_ENTRY, 0, 1, ALWAYS},
    {SYS_renameat2, USE_ENTRY, 2, 3, ALWAYS},
    {SYS_chdir, USE_PROBE, NO_ARGUMENT, 0, ALWAYS},
    {SYS_faccessat, USE_PROBE, 0, 1, 2, W_OK},
    {SYS_faccessat2, USE_PROBE, 0, 1, 2, W_OK},
#ifdef SYS_renameat
    {SYS_renameat, USE_ENTRY, 0, 1, ALWAYS},
    {SYS_renameat, USE_ENTRY, 2, 3, ALWAYS},
#endif
#ifdef SYS_open // newer processors have only the calls above
    {SYS_open, USE_FILE, NO_ARGUMENT, 0, 1, WRITING},
    {SYS_creat, USE_FILE, NO_ARGUMENT, 0, ALWAYS},
    {SYS_chmod, USE_FILE, NO_ARGUMENT, 0, ALWAYS},
    {SYS_mkdir, USE_NEW, NO_ARGUMENT, 0, ALWAYS},
    {SYS_symlink, USE_NEW, NO_ARGUMENT, 1, ALWAYS},
    {SYS_link, USE_NEW, NO_ARGUMENT, 1, ALWAYS},
    {SYS_unlink, USE_ENTRY, NO_ARGUMENT, 0, ALWAYS},
    {SYS_rmdir, USE_ENTRY, NO_ARGUMENT, 0, ALWAYS},
    {SYS_rename, USE_ENTRY, NO_ARGUMENT, 0, ALWAYS},
    {SYS_rename, USE_ENTRY, NO_ARGUMENT, 1, ALWAYS},
    {SYS_access, USE_PROBE, NO_ARGUMENT, 0, 1, W_OK},
#endif
};
const size_t path_call_count = COUNT_OF(path_calls);

// Where a path leads, with no links left in it.
typedef struct {
    path_t folder;
    char name[NAME_MAX + 1]; // empty if the path means the folder itself
    mode_t type;             // 0 if nothing has that name yet
    uint64_t mount;          // through which the game reaches the folder
} place_t;

typedef struct {
    char text[PATH_MAX + NAME_MAX + 1];
} full_path_t;

static full_path_t path_of(const place_t *place) {
    full_path_t path;
    snprintf(path.text, sizeof path.text, "%s/%s", place->folder.text, place->name);
    return path;
}

// Replaces the path of a link with the path that the link holds.
static bool follow(path_t *path, const place_t *place) {
    char target[PATH_MAX] = "";
    if (readlink(path->text, target, sizeof target - 1) < 0)
        return false;
    const char *start = *target == '/' ? "" : place->folder.text;
    return snprintf(path->text, sizeof path->text, "%s%s%s", start, *start ? "/" : "", target) <
           PATH_MAX;
}

static uint64_t mount_of(int folder, const char *path) {
    struct statx status;
    return statx(folder, path, AT_EMPTY_PATH, STATX_MNT_ID, &status) == 0 ? status.stx_mnt_id : 0;
}

static bool locate_last_part(path_t path, bool enters, place_t *place) {
    struct stat status;
    place->type = lstat(path.text, &status) == 0 ? status.st_mode & S_IFMT : 0;
    bool is_folder = enters && S_ISDIR(place->type);
    path_t copy = path;
    snprintf(place->name, sizeof place->name, "%s", is_folder ? "" : basename(copy.text));
    int folder = open(is_folder ? path.text : dirname(path.text), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    place->mount = mount_of(folder, "");
    bool named = name_descriptor(folder, &place->folder);
    close(folder);
    return named;
}

static bool is_kernels(const char *path) {
    return is_within(path, "/proc") || is_within(path, "/sys") ||
           (is_within(path, "/dev") && !is_within(path, "/dev/shm"));
}

// False if the call will fail anyway, or is about something other than the user's files.
static bool locate(const request_t *request, const path_call_t *call, place_t *place) {
    const __u64 *arguments = request->data.args;
    int folder = call->folder == NO_ARGUMENT ? AT_FDCWD : (int)arguments[call->folder];
    bool follows = call->use == USE_FILE || call->use == USE_PROBE;
    path_t path;
    if (!resolve_argument(request, folder, arguments[call->path], &path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        if (!locate_last_part(path, follows, place) || is_kernels(place->folder.text))
            return false;
        if (!follows)
            return call->use != USE_NEW || !place->type;
        if (!S_ISLNK(place->type))
            return !S_ISCHR(place->type) && !S_ISBLK(place->type);
        if (!follow(&path, place))
            return false;
    }
    return false;
}

// A folder that the game opened before it became private is still the one that it was then.
static bool is_stale(const request_t *request, const path_call_t *call, place_t *place) {
    uint64_t present = mount_of(AT_FDCWD, place->folder.text);
    return place->mount != present && may_user_write(place->folder.text, place->name) &&
           locate(request, call, place) && place->mount != present;
}

static void prepare_path(const request_t *request, const path_call_t *call, place_t *place) {
    // To remove or replace an entry, the folder's permission counts, and not the entry's.
    const char *name = call->use == USE_ENTRY && !S_ISREG(place->type) ? "" : place->name;
    bool provided = make_writable(place->folder.text, name);
    if (call->use == USE_ENTRY)
        provided &= make_writable(place->folder.text, "");
    if (call->use == USE_ENTRY && S_ISDIR(place->type))
        provided &= can_remove_folder(place->folder.text, place->name);
    if (call->use != USE_PROBE && (!provided || is_stale(request, call, place)))
        report_refusal("it could not give the game a private copy of %s to write to. List that "
                       "folder as 'private' in the target file",
                       place->folder.text);
}

// The kernel takes each private folder for a disk, and moves no folder of an overlay's original.
static void check_rename(const place_t *from, const place_t *to) {
    full_path_t path = path_of(from);
    if (mount_of(AT_FDCWD, from->folder.text) != mount_of(AT_FDCWD, to->folder.text) ||
        (S_ISDIR(from->type) && is_overlaid(path.text)))
        report_refusal("its private folders do not let the game rename %s. Pass --unconfined, if "
                       "the game may change your files",
                       path.text);
}

void prepare_write(const sandbox_options_t *options, const request_t *request) {
    place_t places[2]; // only a rename has two
    size_t count = 0;
    for (const path_call_t *call = path_calls; call < &path_calls[path_call_count]; call++) {
        place_t *place = &places[count];
        if (call->call != request->data.nr || !locate(request, call, place))
            continue;
        if (call->use != USE_FILE || !S_ISFIFO(place->type))
            prepare_path(request, call, place);
        else if (options->allows_network)
            reveal_socket_or_pipe(path_of(place).text);
        count++;
    }
    // Most games fall back on copying. A ported game has no steps that would withdraw the report.
    if (count == 2 && !options->ported)
        check_rename(&places[0], &places[1]);
}

void trace_use(const request_t *request, int trace) {
    for (const path_call_t *call = path_calls; call < &path_calls[path_call_count]; call++) {
        place_t place;
        if (call->call != request->data.nr || call->use == USE_PROBE ||
            !locate(request, call, &place) || S_ISDIR(place.type))
            continue;
        bool opens = call->flags != NO_ARGUMENT;
        uint64_t flags = opens ? request->data.args[call->flags] : O_WRONLY;
        if ((flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC) && place.type)
            dprintf(trace, "r %s\n", path_of(&place).text);
        if (flags & WRITING)
            dprintf(trace, "w %s\n", path_of(&place).text);
    }
}
