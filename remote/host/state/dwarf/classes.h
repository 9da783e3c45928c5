// What only an object's vtable tells: its real class, and where its virtual bases lie.
#ifndef STATE_CLASSES_H
#define STATE_CLASSES_H

#include "type.h"

// An object that a pointer to `type` leads to may be of a derived class, and may start earlier.
type_t *real_class(types_t *types, type_t *type, uint64_t *address);

// Turns the virtual bases of a whole object into members. All objects of its class agree on them.
void place_virtual_bases(types_t *types, type_t *type, const uint8_t *bytes);

#endif
