// The order of a folder's entries, which is the file system's own. glibc's functions read folders
// where no preloaded library sees it, so each needs its own hook. Those for trees are in walk.c.
#include "../base/list.h"
#include "../base/macros.h"
#include "../base/next.h"
#include "../vary/reorder.h"
#include "../vary/variation.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPEN_FOLDERS = 64 // further ones keep their order
};

// ---- readdir: the first call reads the whole folder --------------------------------------------

typedef struct {
    DIR *_Atomic folder; // NULL while the slot is free
    list_t entries;
    size_t next;
} listing_t;

static listing_t listings[MAX_OPEN_FOLDERS];

static listing_t *listing_of(DIR *folder) {
    for (int i = 0; folder && i < MAX_OPEN_FOLDERS; i++)
        if (listings[i].folder == folder)
            return &listings[i];
    return NULL;
}

static void forget(DIR *folder) {
    listing_t *listing = listing_of(folder);
    if (listing) {
        list_clear(&listing->entries);
        listing->next = 0;
        listing->folder = NULL;
    }
}

static size_t length_of(const listing_t *listing) {
    return listing->entries.size / sizeof(struct dirent);
}

// An entry ends with its name, and may be shorter than its struct.
static void copy_entry(struct dirent *to, const struct dirent *from) {
    memcpy(to, from, offsetof(struct dirent, d_name) + strlen(from->d_name) + 1);
}

static void read_whole(listing_t *listing, int64_t seed) {
    for (const struct dirent *entry; (entry = NEXT(readdir)(listing->folder));) {
        struct dirent *copy = list_extend(&listing->entries, sizeof *copy);
        if (!copy)
            abort();
        copy_entry(copy, entry);
    }
    reorder(listing->entries.bytes, length_of(listing), sizeof(struct dirent), seed);
}

// NULL for a folder that keeps its order.
static listing_t *varied_listing(DIR *folder, const void *site) {
    listing_t *listing = listing_of(folder);
    int64_t seed = variation(VARY_LISTING, site);
    for (int i = 0; !listing && seed != UNVARIED && i < MAX_OPEN_FOLDERS; i++)
        if (atomic_compare_exchange_strong(&listings[i].folder, &(DIR *){NULL}, folder))
            read_whole(listing = &listings[i], seed);
    return listing;
}

static struct dirent *next_entry(DIR *folder, const void *site) {
    listing_t *listing = varied_listing(folder, site);
    if (!listing)
        return NEXT(readdir)(folder);
    struct dirent *entries = (struct dirent *)listing->entries.bytes;
    return listing->next < length_of(listing) ? &entries[listing->next++] : NULL;
}

EXPORT struct dirent *readdir(DIR *dirp) {
    return next_entry(dirp, CALLER);
}
ALSO_AS(readdir64, readdir);

EXPORT int readdir_r(DIR *restrict dirp, struct dirent *restrict entry,
                     struct dirent **restrict result) {
    errno = 0;
    const struct dirent *next = next_entry(dirp, CALLER);
    if (next)
        copy_entry(entry, next);
    *result = next ? entry : NULL;
    return next ? 0 : errno;
}
ALSO_AS(readdir64_r, readdir_r);

EXPORT long telldir(DIR *dirp) {
    const listing_t *listing = varied_listing(dirp, CALLER);
    return listing ? (long)listing->next : NEXT(telldir)(dirp);
}

EXPORT void seekdir(DIR *dirp, long pos) {
    listing_t *listing = listing_of(dirp);
    if (listing)
        listing->next = (size_t)pos;
    else
        NEXT(seekdir)(dirp, pos);
}

EXPORT void rewinddir(DIR *dirp) {
    forget(dirp);
    NEXT(rewinddir)(dirp);
}

EXPORT int closedir(DIR *dirp) {
    forget(dirp);
    return NEXT(closedir)(dirp);
}

// ---- scandir and glob --------------------------------------------------------------------------

typedef int filter_fn(const struct dirent *entry);
typedef int compare_fn(const struct dirent **a, const struct dirent **b);

static int compare_entries(const void *a, const void *b, void *compare) {
    return (*(compare_fn **)compare)((const struct dirent **)a, (const struct dirent **)b);
}

// The filter comes after the new order, since a game may do its work in there.
static int scan(int at, const char *path, struct dirent ***list, filter_fn *filter,
                compare_fn *compare, int64_t seed) {
    int count = NEXT(scandirat)(at, path, list, NULL, NULL);
    if (count <= 0)
        return count;
    struct dirent **entries = *list;
    reorder(entries, (size_t)count, sizeof(struct dirent *), seed);
    size_t kept = 0;
    for (int i = 0; i < count; i++) {
        if (!filter || filter(entries[i]))
            entries[kept++] = entries[i];
        else
            free(entries[i]); // our hook, since glibc got the entry from our malloc
    }
    if (compare)
        NEXT(qsort_r)(entries, kept, sizeof(struct dirent *), compare_entries, &compare);
    return (int)kept;
}

EXPORT int scandir(const char *restrict dir, struct dirent ***restrict namelist,
                   filter_fn *selector, compare_fn *cmp) {
    int64_t seed = variation(VARY_LISTING, CALLER);
    return seed == UNVARIED ? NEXT(scandir)(dir, namelist, selector, cmp)
                            : scan(AT_FDCWD, dir, namelist, selector, cmp, seed);
}
ALSO_AS(scandir64, scandir);

EXPORT int scandirat(int dfd, const char *restrict dir, struct dirent ***restrict namelist,
                     filter_fn *selector, compare_fn *cmp) {
    int64_t seed = variation(VARY_LISTING, CALLER);
    return seed == UNVARIED ? NEXT(scandirat)(dfd, dir, namelist, selector, cmp)
                            : scan(dfd, dir, namelist, selector, cmp, seed);
}
ALSO_AS(scandirat64, scandirat);

EXPORT int glob(const char *restrict pattern, int flags, int (*errfunc)(const char *, int),
                glob_t *restrict pglob) {
    size_t earlier_paths = flags & GLOB_APPEND ? pglob->gl_pathc : 0;
    int result = NEXT(glob)(pattern, flags, errfunc, pglob);
    if (result == 0 && flags & GLOB_NOSORT) {
        char **paths = pglob->gl_pathv + (flags & GLOB_DOOFFS ? pglob->gl_offs : 0);
        reorder(paths + earlier_paths, pglob->gl_pathc - earlier_paths, sizeof *paths,
                variation(VARY_LISTING, CALLER));
    }
    return result;
}
ALSO_AS(glob64, glob);
