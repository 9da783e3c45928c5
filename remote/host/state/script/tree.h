// Turns a copy, in which objects may be shared or form cycles, into a tree.
//
// The shortest path to an object owns it, and of equally short ones the first. A path through a set
// comes after all others, since a place in a set says little.
#ifndef STATE_SCRIPT_TREE_H
#define STATE_SCRIPT_TREE_H

#include "node.h"

void tree_open(tree_t *tree, const copy_t *copy, const char *const *ignore);
void tree_close(tree_t *tree);

// Each drops what the tree held before. `fields` ends with NULL.
void tree_grow(tree_t *tree, const char *const *fields);
copied_t tree_find(tree_t *tree, const char *path); // COPIED_NOTHING if it is not there

// The two ways to read a grown tree.
void tree_list(tree_t *tree, dt_fields_t *fields);
void tree_locate(tree_t *tree, leaf_fn *found, void *user);

#endif
