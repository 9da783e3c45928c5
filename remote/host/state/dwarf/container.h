// Finds the elements of a library's container in the game's memory. library.h says which shape a
// type has, and where the words are that this needs.
#ifndef STATE_CONTAINER_H
#define STATE_CONTAINER_H

#include "type.h"

// The comments say what lies at `first`, at `second`, and so on.
typedef enum {
    SHAPE_SPAN,             // a pointer, and a count
    SHAPE_SPAN_BY_END,      // a pointer, and one past the end
    SHAPE_SHORT_OR_LONG,    // libc++'s string, which holds a short text itself
    SHAPE_BITS,             // a pointer, and a count of bits
    SHAPE_BITS_BY_END,      // two pointers, each followed by the number of a bit
    SHAPE_CIRCLE,           // a pointer, a count, the index of the first, and the capacity
    SHAPE_DEQUE,            // a pointer to the blocks' addresses; the first index, and then a count
    SHAPE_DEQUE_BY_ENDS,    // two iterators, each of: element, its block's start and end, and link
    SHAPE_CHAIN,            // a pointer to the first node, which starts with one to the next
    SHAPE_RING,             // the same, and a count
    SHAPE_RING_NEXT_SECOND, // the same, but that pointer is a node's second word
    SHAPE_TREE,             // a pointer to the root, which starts with those to its children
    SHAPE_TREE_LEFT_THIRD,  // the same, but they are its third and fourth words
    SHAPE_BUCKETS,          // a pointer to one byte for each bucket, and the count less one
    SHAPE_B_TREE,           // a pointer to the root, its height, and where a node has its count
    SHAPE_WEAK,             // a pointer, and then one to the count of owners
    SHAPE_WEAK_FROM_ZERO    // the same, but the count is one less
} shape_t;

struct container {
    shape_t shape;
    size_t first, second, third, fourth;
    size_t head;                     // the size of a node's links, of a bucket, or of a leaf
    size_t key_offset, value_offset; // in a bucket or a leaf
    Dwarf_Die key;                   // of a map
    bool is_text, is_sorted, is_unordered;
};

typedef struct {
    uint64_t key, value; // addresses
} entry_t;

typedef struct {
    enum {
        CONTENTS_WILD,
        CONTENTS_SPAN,   // `count` elements from `address` on
        CONTENTS_WITHIN, // the same, from `address` bytes into the container itself
        CONTENTS_BITS,
        CONTENTS_ONE, // at `address`, or none if that is 0
        CONTENTS_ENTRIES
    } kind;
    uint64_t address, count;
} contents_t;

// `bytes` are a copy of the container. It appends to `entries`, but stops beyond `most`.
contents_t contents_in(types_t *types, type_t *type, const uint8_t *bytes, GArray *entries,
                       size_t most);

type_t *type_of_key(types_t *types, const type_t *type); // NULL unless it is a map

#endif
