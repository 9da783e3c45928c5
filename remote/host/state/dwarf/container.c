#include "container.h"

enum {
    DEEPEST_TREE = 64, // a balanced one is never deeper, so this only ends a cycle
    B_TREE_KEYS = 11,  // in a node
    EMPTY_BUCKET = 0x80
};

typedef struct {
    const program_t *program;
    const container_t *container;
    const uint8_t *bytes;
    size_t word, key_size, value_size;
    size_t key_offset, value_offset; // in a node
    GArray *entries;
    size_t most;
} walk_t;

static size_t rounded_up(size_t size, size_t alignment) {
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

static uint64_t word_at(const walk_t *walk, size_t offset) {
    return pointer_in(walk->program, walk->bytes + offset);
}

static bool is_full(const walk_t *walk) {
    return walk->entries->len > walk->most;
}

static void add(const walk_t *walk, uint64_t key, uint64_t value) {
    entry_t entry = {key, value};
    g_array_append_val(walk->entries, entry);
}

static void add_node(const walk_t *walk, uint64_t node) {
    add(walk, node + walk->key_offset, node + walk->value_offset);
}

static bool walk_chain(const walk_t *walk, uint64_t count, size_t next_offset) {
    uint64_t node = word_at(walk, walk->container->first);
    for (; node && count && !is_full(walk); count--) {
        add_node(walk, node);
        if (!read_pointer(walk->program, node + next_offset, &node))
            return false;
    }
    return true;
}

static bool walk_tree(const walk_t *walk, uint64_t node, size_t left_offset, int depth) {
    uint64_t left;
    uint64_t right;
    if (!node || is_full(walk))
        return true;
    if (depth > DEEPEST_TREE || !read_pointer(walk->program, node + left_offset, &left) ||
        !read_pointer(walk->program, node + left_offset + walk->word, &right) ||
        !walk_tree(walk, left, left_offset, depth + 1))
        return false;
    add_node(walk, node);
    return walk_tree(walk, right, left_offset, depth + 1);
}

// A node that is no leaf starts as one, and then has the pointers to its children.
static bool walk_b_tree(const walk_t *walk, uint64_t node, uint64_t height) {
    const container_t *tree = walk->container;
    uint16_t count;
    if (height > DEEPEST_TREE ||
        !memory_read(walk->program->memory, node + tree->third, &count, sizeof count) ||
        !(count || !height) || count > B_TREE_KEYS)
        return false;
    for (size_t i = 0; i <= count && !is_full(walk); i++) {
        uint64_t child;
        if (height && !(read_pointer(walk->program, node + tree->head + i * walk->word, &child) &&
                        walk_b_tree(walk, child, height - 1)))
            return false;
        if (i < count)
            add(walk, node + tree->key_offset + i * walk->key_size,
                node + tree->value_offset + i * walk->value_size);
    }
    return true;
}

// The buckets lie before their bytes, in reverse.
static bool walk_buckets(const walk_t *walk) {
    const container_t *table = walk->container;
    uint64_t control = word_at(walk, table->first);
    uint64_t last = word_at(walk, table->second);
    for (uint64_t i = 0; last && i <= last && !is_full(walk); i++) {
        uint8_t byte;
        if (!memory_read(walk->program->memory, control + i, &byte, 1))
            return false;
        uint64_t bucket = control - (i + 1) * table->head;
        if (!(byte & EMPTY_BUCKET))
            add(walk, bucket + table->key_offset, bucket + table->value_offset);
    }
    return true;
}

// `blocks` is the address of the blocks' addresses.
static bool walk_blocks(const walk_t *walk, uint64_t blocks, uint64_t per_block, uint64_t start,
                        uint64_t count) {
    for (uint64_t i = start; i - start < count && !is_full(walk); i++) {
        uint64_t block;
        if (!per_block || !read_pointer(walk->program, blocks + i / per_block * walk->word, &block))
            return false;
        add(walk, 0, block + i % per_block * walk->value_size);
    }
    return true;
}

static bool walk_deque_by_ends(const walk_t *walk) {
    size_t first = walk->container->first;
    size_t last = walk->container->second;
    size_t word = walk->word;
    size_t size = walk->value_size;
    uint64_t per_block = (word_at(walk, first + 2 * word) - word_at(walk, first + word)) / size;
    uint64_t start = (word_at(walk, first) - word_at(walk, first + word)) / size;
    uint64_t end = (word_at(walk, last) - word_at(walk, last + word)) / size;
    uint64_t blocks = word_at(walk, first + 3 * word);
    end += (word_at(walk, last + 3 * word) - blocks) / word * per_block;
    return walk_blocks(walk, blocks, per_block, start, end - start);
}

static bool walk_circle(const walk_t *walk) {
    const container_t *circle = walk->container;
    uint64_t capacity = word_at(walk, circle->fourth);
    for (uint64_t i = 0; capacity && i < word_at(walk, circle->second) && !is_full(walk); i++)
        add(walk, 0,
            word_at(walk, circle->first) +
                (word_at(walk, circle->third) + i) % capacity * walk->value_size);
    return true;
}

static bool walk_entries(const walk_t *walk) {
    uint64_t first = word_at(walk, walk->container->first);
    uint64_t second = word_at(walk, walk->container->second);
    size_t size = walk->value_size;
    switch (walk->container->shape) {
    case SHAPE_CIRCLE:
        return walk_circle(walk);
    case SHAPE_DEQUE: // libc++ fixes the size of a block
        return walk_blocks(walk, first, size < 256 ? 4096 / size : 16, second,
                           word_at(walk, walk->container->second + walk->word));
    case SHAPE_DEQUE_BY_ENDS:
        return walk_deque_by_ends(walk);
    case SHAPE_CHAIN:
        return walk_chain(walk, UINT64_MAX, 0);
    case SHAPE_RING:
        return walk_chain(walk, second, 0);
    case SHAPE_RING_NEXT_SECOND:
        return walk_chain(walk, second, walk->word);
    case SHAPE_TREE:
        return walk_tree(walk, first, 0, 0);
    case SHAPE_TREE_LEFT_THIRD:
        return walk_tree(walk, first, 2 * walk->word, 0);
    case SHAPE_BUCKETS:
        return walk_buckets(walk);
    default:
        return !first || walk_b_tree(walk, first, second);
    }
}

static contents_t weakly_held(const walk_t *walk) {
    int32_t owners = 0;
    uint64_t counts = word_at(walk, walk->word);
    if (counts && memory_read(walk->program->memory, counts + walk->word, &owners, sizeof owners))
        owners += walk->container->shape == SHAPE_WEAK_FROM_ZERO;
    return (contents_t){.kind = CONTENTS_ONE, .address = owners ? word_at(walk, 0) : 0};
}

type_t *type_of_key(types_t *types, const type_t *type) {
    Dwarf_Die key = type->container->key;
    return key.addr ? type_from(types, &key) : NULL;
}

contents_t contents_in(types_t *types, type_t *type, const uint8_t *bytes, GArray *entries,
                       size_t most) {
    const container_t *container = type->container;
    const type_t *value = type_target(types, type);
    const type_t *key = type_of_key(types, type);
    walk_t walk = {.program = types->program,
                   .container = container,
                   .bytes = bytes,
                   .word = types->program->pointer_size,
                   .key_size = key ? key->size : 0,
                   .value_size = MAX(value->size, 1),
                   .entries = entries,
                   .most = most};
    // A node holds its links, and then a pair of the key and the value.
    walk.key_offset = rounded_up(container->head, MAX(value->alignment, key ? key->alignment : 1));
    walk.value_offset = walk.key_offset + rounded_up(walk.key_size, value->alignment);
    uint64_t first = word_at(&walk, container->first);
    uint64_t second = word_at(&walk, container->second);
    switch (container->shape) {
    case SHAPE_SPAN:
        return (contents_t){CONTENTS_SPAN, first, second};
    case SHAPE_SPAN_BY_END:
        return (contents_t){CONTENTS_SPAN, first, (second - first) / walk.value_size};
    case SHAPE_SHORT_OR_LONG:
        if (*bytes & 1)
            return (contents_t){CONTENTS_SPAN, word_at(&walk, 2 * walk.word),
                                word_at(&walk, walk.word)};
        return (contents_t){CONTENTS_WITHIN, walk.value_size,
                            MIN(*bytes / 2U, (3 * walk.word - 1) / walk.value_size)};
    case SHAPE_BITS:
        return (contents_t){CONTENTS_BITS, first, second};
    case SHAPE_BITS_BY_END:
        return (contents_t){CONTENTS_BITS, first,
                            8 * (word_at(&walk, container->first + 2 * walk.word) - first) +
                                (uint32_t)word_at(&walk, container->first + 3 * walk.word)};
    case SHAPE_WEAK:
    case SHAPE_WEAK_FROM_ZERO:
        return weakly_held(&walk);
    default:
        return (contents_t){.kind = walk_entries(&walk) ? CONTENTS_ENTRIES : CONTENTS_WILD};
    }
}
