#include "store/loader.h"

#include <stdio.h>

#include "sim/memory.h"
#include "sim/visit.h"
#include "store/json.h"
#include "store/parse.h"

enum {
    DEPTH_MAX = 8,
};

#define LABEL_CHARACTERS "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// An object or list that is being read. Members leave it as they are read, which keeps the next
// one first in line, and leaves behind just those that nobody asked for.
typedef struct {
    cJSON *json;
    const char *name; // NULL for an entry of a list
    int32_t entries_read;
} level_t;

typedef struct {
    char *text;
    const creature_t *creature;
} label_t;

// After the first failure the walk goes on, but nothing more is read.
typedef struct {
    visitor_t visitor;
    const char *place;
    problem_t *problem;
    bool failed;
    int depth;
    level_t levels[DEPTH_MAX];
    label_t *labels;
    int32_t label_count, label_capacity;
} loader_t;

// Blames a member of the innermost level or, with no name, that level itself.
static void fail(loader_t *loader, const char *name, const char *fault) {
    text_t path = {0};
    text_add(&path, "");
    for (int depth = 1; depth <= loader->depth; depth++) {
        if (loader->levels[depth].name) {
            text_printf(&path, "%s%s", depth > 1 ? "." : "", loader->levels[depth].name);
        } else {
            text_printf(&path, "[%d]", loader->levels[depth - 1].entries_read - 1);
        }
    }
    if (name) {
        text_printf(&path, "%s%.60s", path.length ? "." : "", name);
    }
    problem_set(loader->problem, STATUS_UNREADABLE, "%s: %s: %s. Correct it, or load another save.",
                loader->place, path.bytes, fault);
    free(path.bytes);
    loader->failed = true;
}

static void fail_expecting(loader_t *loader, const field_t *field, const cJSON *found) {
    static const char *const forms[] = {
        [FIELD_FLAG] = "true or false",
        [FIELD_BITS] = "a string of digits, from \"0\" to \"18446744073709551615\"",
        [FIELD_BITMAP] = "32 groups of 8 hex digits, with a space between them",
        [FIELD_ROUTE] = "a string of up to 63 numpad directions",
        [FIELD_CREATURE] = "\"@\" and then letters, digits or underscores",
        [FIELD_OBJECT] = "an object",
    };
    text_t fault = {0};
    text_add(&fault, "expected ");
    if (field->type == FIELD_NUMBER) {
        text_printf(&fault, "a whole number from %d to %d", field->low, field->high);
    } else if (field->type == FIELD_LIST) {
        text_printf(&fault, "a list of up to %d entries", field->high);
    } else if (field->type == FIELD_REFERENCE) {
        text_printf(&fault, "null or the label of a %s", creature_names[field->low]);
    } else if (field->type == FIELD_CHOICE) {
        for (int32_t i = 0; i <= field->high; i++) {
            const char *joint = i == 0 ? "" : i < field->high ? ", " : " or ";
            text_printf(&fault, "%s\"%s\"", joint, field->names[i]);
        }
    } else {
        text_add(&fault, forms[field->type]);
    }
    char *shown = cJSON_PrintUnformatted(found);
    text_printf(&fault, ", found %.40s%s", shown ? shown : "",
                shown && strlen(shown) > 40 ? "..." : "");
    fail(loader, field->type == FIELD_OBJECT ? NULL : field->name, fault.bytes);
    cJSON_free(shown);
    free(fault.bytes);
}

static bool read_bitmap(const char *string, bitmap_t *bitmap) {
    for (int y = 0; y < CHUNK_SIZE; y++, string += 9) {
        if (!text_to_hex(string, &bitmap->rows[y]) ||
            string[8] != (y < CHUNK_SIZE - 1 ? ' ' : '\0')) {
            return false;
        }
    }
    return true;
}

static bool read_route(const char *string, route_t *route) {
    static const char digits[] = ROUTE_DIGITS;
    size_t length = strlen(string);
    if (length > ROUTE_CAPACITY || strspn(string, digits) != length) {
        return false;
    }
    while (length > 0) {
        route_push(route, (direction_t)(strchr(digits, string[--length]) - digits));
    }
    return true;
}

static bool read_label(loader_t *loader, const char *string, const creature_t *creature) {
    if (string[0] != '@' || !string[1] || string[1 + strspn(string + 1, LABEL_CHARACTERS)]) {
        return false;
    }
    loader->labels =
        memory_grow(loader->labels, loader->label_count, &loader->label_capacity, sizeof(label_t));
    loader->labels[loader->label_count++] =
        (label_t){memory_copy(string, strlen(string) + 1, 1), creature};
    return true;
}

static bool read_reference(const loader_t *loader, const char *string, const field_t *field) {
    for (int32_t i = 0; i < loader->label_count; i++) {
        const creature_t *creature = loader->labels[i].creature;
        if (creature->kind == field->low && strcmp(loader->labels[i].text, string) == 0) {
            *(creature_ref_t *)field->value = (creature_ref_t){true, creature->home};
            return true;
        }
    }
    return false;
}

// Leaves a field alone rather than put it out of range.
static bool read_value(loader_t *loader, const field_t *field, const cJSON *json) {
    const char *string = cJSON_GetStringValue(json);
    int64_t number = 0;
    switch (field->type) {
    case FIELD_NUMBER:
        if (!parse_integer(json, field->low, field->high, &number)) {
            return false;
        }
        *(int32_t *)field->value = (int32_t)number;
        return true;
    case FIELD_CHOICE:
        number = parse_name(json, field->names);
        if (number < 0 || number > field->high) {
            return false;
        }
        *(uint8_t *)field->value = (uint8_t)number;
        return true;
    case FIELD_LIST:
        number = cJSON_GetArraySize(json);
        if (!cJSON_IsArray(json) || number > field->high) {
            return false;
        }
        *(int32_t *)field->value = (int32_t)number;
        return true;
    case FIELD_FLAG:
        *(bool *)field->value = cJSON_IsTrue(json);
        return cJSON_IsBool(json);
    case FIELD_BITS:
        return string && text_to_bits(string, field->value);
    case FIELD_BITMAP:
        return string && read_bitmap(string, field->value);
    case FIELD_ROUTE:
        return string && read_route(string, field->value);
    case FIELD_CREATURE:
        return string && read_label(loader, string, field->value);
    case FIELD_REFERENCE:
        return string ? read_reference(loader, string, field) : cJSON_IsNull(json);
    default:
        return cJSON_IsObject(json);
    }
}

static void refuse_leftovers(loader_t *loader) {
    const cJSON *leftover = loader->levels[loader->depth].json->child;
    if (leftover) {
        fail(loader, leftover->string, "no such field, or it is given twice");
    }
}

static void read_member(loader_t *loader, const field_t *field) {
    level_t *level = &loader->levels[loader->depth];
    cJSON *json = field->name ? parse_member(level->json, field->name) : level->json->child;
    if (!json) {
        fail(loader, field->name, "missing");
        return;
    }
    cJSON_DetachItemViaPointer(level->json, json);
    level->entries_read++;

    if (field->type == FIELD_OBJECT) {
        loader->levels[++loader->depth] = (level_t){.json = json, .name = field->name};
    }
    if (!read_value(loader, field, json)) {
        fail_expecting(loader, field, json);
    }
    if (field->type == FIELD_LIST) {
        loader->levels[++loader->depth] = (level_t){.json = json, .name = field->name};
    } else if (field->type != FIELD_OBJECT) {
        cJSON_Delete(json);
    }
}

static void read_field(visitor_t *visitor, const field_t *field) {
    loader_t *loader = (loader_t *)visitor;
    if (loader->failed || field->type == FIELD_PLACE) {
        return;
    }
    if (visitor->refusal) {
        fail(loader, NULL, visitor->refusal);
    } else if (field->type == FIELD_END) {
        refuse_leftovers(loader);
        cJSON_Delete(loader->levels[loader->depth--].json);
    } else if (field->type == FIELD_CREATURE) {
        read_member(loader,
                    &(field_t){.type = FIELD_CREATURE, .name = "label", .value = field->value});
    } else {
        read_member(loader, field);
    }
}

static int compare_labels(const void *a, const void *b) {
    return strcmp(((const label_t *)a)->text, ((const label_t *)b)->text);
}

static void refuse_shared_labels(loader_t *loader) {
    if (loader->label_count > 1) {
        qsort(loader->labels, (size_t)loader->label_count, sizeof(label_t), compare_labels);
    }
    for (int32_t i = 1; i < loader->label_count && !loader->failed; i++) {
        if (compare_labels(&loader->labels[i - 1], &loader->labels[i]) == 0) {
            char fault[80];
            snprintf(fault, sizeof fault, "two creatures have \"%.40s\"", loader->labels[i].text);
            fail(loader, "creatures.label", fault);
        }
    }
}

bool loader_fill(sim_t *sim, cJSON *object, const char *place, problem_t *problem) {
    loader_t loader = {
        .visitor.field = read_field,
        .place = place,
        .problem = problem,
        .levels = {{.json = object}},
    };
    sim_fill(sim, &loader.visitor);
    if (!loader.failed) {
        refuse_leftovers(&loader);
        refuse_shared_labels(&loader);
    }
    for (; loader.depth > 0; loader.depth--) {
        cJSON_Delete(loader.levels[loader.depth].json);
    }
    for (int32_t i = 0; i < loader.label_count; i++) {
        free(loader.labels[i].text);
    }
    free(loader.labels);
    return !loader.failed;
}
