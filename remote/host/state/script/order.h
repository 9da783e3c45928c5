// Puts the elements of a set, or the pairs of a Lua table, in an order that their content decides.
#ifndef STATE_SCRIPT_ORDER_H
#define STATE_SCRIPT_ORDER_H

#include "node.h"

// Sorts the unordered parts of that node, which must have no parts of their own yet.
void sort_by_content(tree_t *tree, guint index);

#endif
