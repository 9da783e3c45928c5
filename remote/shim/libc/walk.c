// The order in which nftw, ftw and fts go through a tree.
#include "../base/list.h"
#include "../base/macros.h"
#include "../base/next.h"
#include "../base/random.h"
#include "../base/real.h"
#include "../vary/reorder.h"
#include "../vary/variation.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- nftw and ftw: glibc walks the tree first, and the game is then told of it in another order

typedef struct {
    size_t path; // where it starts, among the tree's
    struct stat status;
    int kind;
    struct FTW place;
} node_t;

typedef struct {
    list_t nodes, paths; // each folder comes before what it holds
    __nftw_func_t visit;
    __ftw_func_t visit_plainly; // in place of `visit`, for ftw
    int flags, origin;          // the working folder, for FTW_CHDIR
    int64_t seed;
} tree_t;

static PER_THREAD tree_t *growing;

static int note_node(const char *path, const struct stat *status, int kind, struct FTW *place) {
    size_t start = growing->paths.size;
    char *copy = list_extend(&growing->paths, strlen(path) + 1);
    node_t *node = copy ? list_extend(&growing->nodes, sizeof *node) : NULL;
    if (!node)
        return fail_with(ENOMEM);
    memcpy(copy, path, strlen(path) + 1);
    *node = (node_t){start, *status, kind, *place};
    return 0;
}

static bool enter_folder_of(const tree_t *tree, const node_t *node) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", node->place.base, tree->paths.bytes + node->path);
    return fchdir(tree->origin) == 0 && chdir(folder) == 0;
}

static int tell(const tree_t *tree, node_t *node, int kind) {
    const char *path = tree->paths.bytes + node->path;
    if (tree->visit_plainly)
        return tree->visit_plainly(path, &node->status, kind == FTW_SLN ? FTW_NS : kind);
    if (tree->flags & FTW_CHDIR && !enter_folder_of(tree, node))
        return -1;
    return tree->visit(path, &node->status, kind, &node->place);
}

// 0 for the `answer` that skips something, if the game gives such answers.
static int unless(const tree_t *tree, int answer, int result) {
    return tree->flags & FTW_ACTIONRETVAL && result == answer ? 0 : result;
}

static int tell_all(const tree_t *tree, node_t *node) { // NOLINT(misc-no-recursion)
    bool comes_last = node->kind == FTW_D && tree->flags & FTW_DEPTH;
    int result = comes_last ? 0 : tell(tree, node, node->kind);
    if (result)
        return unless(tree, FTW_SKIP_SUBTREE, result);
    list_t list = {0};
    node_t *end = (node_t *)(tree->nodes.bytes + tree->nodes.size);
    for (node_t *each = node + 1; each < end && each->place.level > node->place.level; each++) {
        if (each->place.level == node->place.level + 1) {
            node_t **child = list_extend(&list, sizeof(node_t *));
            if (child)
                *child = each;
            else
                result = fail_with(ENOMEM);
        }
    }
    node_t **children = (node_t **)list.bytes;
    size_t count = list.size / sizeof(node_t *);
    reorder(children, count, sizeof(node_t *), tree->seed);
    for (size_t i = 0; i < count && !result; i++)
        result = tell_all(tree, children[i]);
    list_clear(&list);
    result = unless(tree, FTW_SKIP_SIBLINGS, result);
    return comes_last && !result ? unless(tree, FTW_SKIP_SUBTREE, tell(tree, node, FTW_DP))
                                 : result;
}

static int walk(const char *root, int descriptors, tree_t tree) {
    growing = &tree;
    int result = NEXT(nftw)(root, note_node, descriptors, tree.flags & (FTW_PHYS | FTW_MOUNT));
    growing = NULL;
    tree.origin = tree.flags & FTW_CHDIR ? open(".", O_PATH | O_CLOEXEC) : -1;
    if (result == 0 && tree.nodes.size)
        result = unless(&tree, FTW_SKIP_SIBLINGS, tell_all(&tree, (node_t *)tree.nodes.bytes));
    if (tree.origin >= 0) {
        result = fchdir(tree.origin) == 0 ? result : -1;
        real_close(tree.origin);
    }
    list_clear(&tree.nodes);
    list_clear(&tree.paths);
    return result;
}

EXPORT int nftw(const char *dir, __nftw_func_t func, int descriptors, int flag) {
    tree_t tree = {.visit = func, .flags = flag, .seed = variation(VARY_LISTING, CALLER)};
    return tree.seed == UNVARIED ? NEXT(nftw)(dir, func, descriptors, flag)
                                 : walk(dir, descriptors, tree);
}
ALSO_AS(nftw64, nftw);

EXPORT int ftw(const char *dir, __ftw_func_t func, int descriptors) {
    tree_t tree = {.visit_plainly = func, .seed = variation(VARY_LISTING, CALLER)};
    return tree.seed == UNVARIED ? NEXT(ftw)(dir, func, descriptors) : walk(dir, descriptors, tree);
}
ALSO_AS(ftw64, ftw);

// ---- fts: it takes an order of ours, where the game gives none ---------------------------------

static uint64_t rank_of(const char *name) {
    uint64_t rank = (uint64_t)setting_of(VARY_LISTING);
    while (*name)
        rank = random_word(rank, (unsigned char)*name++);
    return rank;
}

static int by_rank(const FTSENT **a, const FTSENT **b) {
    uint64_t ranks[] = {rank_of((*a)->fts_name), rank_of((*b)->fts_name)};
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
}

EXPORT FTS *fts_open(char *const *paths, int options,
                     int (*compare)(const FTSENT **, const FTSENT **)) {
    FTS *walker = NEXT(fts_open)(paths, options, compare);
    // Only now, since the paths themselves are to keep the game's order.
    if (walker && !compare && variation(VARY_LISTING, CALLER) != UNVARIED)
        walker->fts_compar = (int (*)(const void *, const void *))by_rank;
    return walker;
}
ALSO_AS(fts64_open, fts_open);
