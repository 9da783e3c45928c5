// A place that the user names, such as "world.players[0]", and the memory behind it.
#ifndef STATE_ROOT_H
#define STATE_ROOT_H

#include "type.h"

typedef struct {
    char *name;
    member_t value; // its type, its bits and its declaration; the offset is 0
    declared_t as;
    // It starts `offset` bytes into the variable. Each hop reads a pointer, and adds its own
    // offset.
    variable_t variable;
    size_t offset;
    uint64_t *hop_offsets;
    int hop_count;
} root_t;

root_t root_of(types_t *types, const variable_t *variable, const char *name);
bool root_parse(root_t *root, types_t *types, const char *text, dt_error_t *error);
void root_clear(gpointer root);

// Each fails if a pointer on the way leads nowhere, or if a local's function is not running.
bool root_read(const root_t *root, program_t *program, uint8_t *bytes);
bool root_read_number(const root_t *root, program_t *program, int64_t *number);

// The address of some of its bytes, or 0 if they do not lie together in memory.
uint64_t root_address(const root_t *root, program_t *program, size_t offset, size_t size);

#endif
