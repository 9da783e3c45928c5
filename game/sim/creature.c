#include "sim/creature.h"

#include "sim/memory.h"

void creature_list_add(creature_list_t *list, const creature_t *creature) {
    list->all = memory_grow(list->all, list->count, &list->capacity, sizeof *list->all);
    list->all[list->count++] = *creature;
}

void creature_list_remove(creature_list_t *list, int32_t index) {
    list->all[index] = list->all[--list->count];
}

creature_list_t creature_list_copy(const creature_list_t *list) {
    return (creature_list_t){
        .all = memory_copy(list->all, (size_t)list->count, sizeof *list->all),
        .count = list->count,
        .capacity = list->count,
    };
}
