// A place that the user names, such as "world.players[0]", and the memory behind it.
#ifndef STATE_ROOT_H
#define STATE_ROOT_H

#include "type.h"

typedef struct {
    char *name;
    member_t value; // its type, its bits and its declaration; the offset is 0
    declared_t as;
    // Starting from `address`, each hop reads a pointer, and adds its own offset to that.
    uint64_t address;
    uint64_t *hop_offsets;
    int hop_count;
} root_t;

root_t root_of(types_t *types, variable_t *variable, const char *name);
bool root_parse(root_t *root, types_t *types, const char *text, dt_error_t *error);
void root_clear(gpointer root);

// False if a pointer on the way leads nowhere.
bool root_address(const root_t *root, const program_t *program, pid_t pid, uint64_t *address);
bool root_read_number(const root_t *root, const program_t *program, pid_t pid, int64_t *number);

static inline size_t size_of_value(const member_t *value) {
    return value->bits ? (value->first_bit + value->bits + 7) / 8 : value->type->size;
}

#endif
