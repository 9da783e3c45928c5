#include "copy.h"

#include "../base/far_memory.h"
#include "../state/exposure.h"

#include <inttypes.h>
#include <stdio.h>

// Round figures. docs/interpreters.md promises the first three.
enum {
    MAX_OBJECTS = 200000,
    MAX_ENTRIES = 2000000,
    MAX_TEXT_BYTES = 64 << 20,
    MAX_ROOTS = 100000,
    MAX_NOTES = 1 << 19,
    FEWEST_SLOTS = 1 << 10
};

typedef struct {
    const void *address;
    uint32_t number;
} note_t;

// Pages that stay untouched cost nothing.
static struct {
    copied_header_t header;
    copied_root_t roots[MAX_ROOTS];
    copied_object_t objects[MAX_OBJECTS];
    const void *addresses[MAX_OBJECTS];
    copied_entry_t entries[MAX_ENTRIES];
    char texts[MAX_TEXT_BYTES];
    note_t notes[MAX_NOTES];
    uint32_t slots[2 * MAX_NOTES]; // a hash table. Each holds one more than a note's index, or 0
} * copy;

static uint32_t note_count;
static uint32_t slot_count = FEWEST_SLOTS;
static copied_object_t *filled; // the object that gets the next entry

bool begin_copy(void) {
    copy = copy ? copy : map_far(sizeof *copy, -1);
    if (!copy)
        return false;
    copy->header = (copied_header_t){.roots.address = (uintptr_t)copy->roots,
                                     .objects.address = (uintptr_t)copy->objects,
                                     .entries.address = (uintptr_t)copy->entries,
                                     .texts.address = (uintptr_t)copy->texts};
    note_count = 0;
    memset(copy->slots, 0, slot_count * sizeof *copy->slots);
    return true;
}

void publish_copy(uint32_t unknown_line) {
    copy->header.unknown_line = unknown_line;
    exposure()->objects = (uintptr_t)&copy->header;
}

static bool has_room(uint64_t needed, uint64_t most) {
    copy->header.is_too_large |= needed > most;
    return needed <= most;
}

static uint32_t *slot_for(const void *address) {
    uint32_t at = (uint32_t)((uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        uint32_t *slot = &copy->slots[at & (slot_count - 1)];
        if (!*slot || copy->notes[*slot - 1].address == address)
            return slot;
    }
}

static void double_slots(void) {
    slot_count *= 2;
    memset(copy->slots, 0, slot_count * sizeof *copy->slots);
    for (uint32_t i = 0; i < note_count; i++)
        *slot_for(copy->notes[i].address) = i + 1;
}

uint32_t *note_for(const void *address) {
    static uint32_t spare;
    if (!has_room(note_count + 1, MAX_NOTES)) {
        spare = 1; // as if it had been met, so that the walk ends
        return &spare;
    }
    if (2 * note_count >= slot_count)
        double_slots();
    uint32_t *slot = slot_for(address);
    if (!*slot) {
        copy->notes[note_count] = (note_t){address, 0};
        *slot = ++note_count;
    }
    return &copy->notes[*slot - 1].number;
}

copied_t copy_text(copied_kind_t kind, const void *bytes, size_t size) {
    uint64_t start = copy->header.texts.count;
    if (!has_room(start + size + 1, MAX_TEXT_BYTES))
        return (copied_t){0};
    if (size)
        memcpy(&copy->texts[start], bytes, size);
    copy->texts[start + size] = '\0';
    copy->header.texts.count += size + 1;
    return (copied_t){.kind = kind, .size = (uint32_t)size, .index = start};
}

copied_t copy_string(copied_kind_t kind, const char *text) {
    return copy_text(kind, text, strlen(text));
}

copied_t copy_generator(const void *state, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i + sizeof(uint32_t) <= size; i += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)state + i, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    char text[sizeof "(state 0123456789abcdef)"];
    snprintf(text, sizeof text, "(state %016" PRIx64 ")", hash);
    return copy_string(COPIED_WORD, text);
}

copied_t announce_object(const void *address, bool *is_new) {
    uint32_t *note = note_for(address);
    uint64_t *count = &copy->header.objects.count;
    *is_new = !*note && has_room(*count + 1, MAX_OBJECTS);
    if (*is_new) {
        copy->objects[*count] = (copied_object_t){0};
        copy->addresses[*count] = address;
        *note = (uint32_t)++ * count;
    }
    return *note ? (copied_t){.kind = COPIED_OBJECT, .index = *note - 1} : (copied_t){0};
}

const void *announced_object(uint32_t index) {
    return index < copy->header.objects.count ? copy->addresses[index] : NULL;
}

void begin_entries(uint32_t index, shape_t shape) {
    filled = &copy->objects[index];
    *filled = (copied_object_t){shape, (uint32_t)copy->header.entries.count, 0};
}

void add_entry(copied_t key, copied_t value) {
    if (!has_room(copy->header.entries.count + 1, MAX_ENTRIES))
        return;
    copy->entries[copy->header.entries.count++] = (copied_entry_t){key, value};
    filled->count++;
}

void add_root(root_kind_t kind, const char *name, copied_t value) {
    if (has_room(copy->header.roots.count + 1, MAX_ROOTS))
        copy->roots[copy->header.roots.count++] =
            (copied_root_t){copy_string(COPIED_NAME, name), value, kind};
}
