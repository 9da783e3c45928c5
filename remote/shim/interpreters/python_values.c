#include "python_values.h"

#include "../base/macros.h"
#include "python_modules.h"
#include "request.h"

typedef enum {
    SORT_UNREAD,
    SORT_NONE,
    SORT_FLAG,
    SORT_WHOLE,
    SORT_REAL,
    SORT_TEXT,
    SORT_BUFFER,
    SORT_GENERATOR,
    SORT_ENUM,
    SORT_FUNCTION,
    SORT_METHOD,
    SORT_OTHER_CODE,
    SORT_CLASS,
    // The rest have parts.
    SORT_INSTANCE,
    SORT_LIST,
    SORT_TUPLE,
    SORT_SET,
    SORT_DICT,
    SORT_VECTOR
} sort_t;

// A type is read as the first of its bases that is named here.
static const struct {
    const char *name;
    sort_t sort;
    const char *parts; // of a vector, a letter for each
} known[] = {{"", SORT_UNREAD, NULL},
             {"", SORT_INSTANCE, NULL},
             {"NoneType", SORT_NONE, NULL},
             {"bool", SORT_FLAG, NULL},
             {"int", SORT_WHOLE, NULL},
             {"float", SORT_REAL, NULL},
             {"str", SORT_TEXT, NULL},
             {"bytes", SORT_BUFFER, NULL},
             {"bytearray", SORT_BUFFER, NULL},
             {"array.array", SORT_BUFFER, NULL},
             {"numpy.ndarray", SORT_BUFFER, NULL},
             {"numpy.generic", SORT_BUFFER, NULL},
             {"_random.Random", SORT_GENERATOR, NULL},
             {"Enum", SORT_ENUM, NULL},
             {"function", SORT_FUNCTION, NULL},
             {"method", SORT_METHOD, NULL},
             {"builtin_function_or_method", SORT_OTHER_CODE, NULL},
             {"module", SORT_OTHER_CODE, NULL},
             {"classmethod", SORT_OTHER_CODE, NULL},
             {"staticmethod", SORT_OTHER_CODE, NULL},
             {"property", SORT_OTHER_CODE, NULL},
             {"member_descriptor", SORT_OTHER_CODE, NULL},
             {"_collections._tuplegetter", SORT_OTHER_CODE, NULL},
             {"_abc._abc_data", SORT_OTHER_CODE, NULL},
             {"type", SORT_CLASS, NULL},
             {"types.SimpleNamespace", SORT_INSTANCE, NULL},
             {"list", SORT_LIST, NULL},
             {"collections.deque", SORT_LIST, NULL},
             {"tuple", SORT_TUPLE, NULL},
             {"set", SORT_SET, NULL},
             {"frozenset", SORT_SET, NULL},
             {"dict", SORT_DICT, NULL},
             {"pygame.Rect", SORT_VECTOR, "xywh"},
             {"pygame.rect.Rect", SORT_VECTOR, "xywh"},
             {"pygame.rect.FRect", SORT_VECTOR, "xywh"},
             {"pygame.math.Vector2", SORT_VECTOR, "xy"},
             {"pygame.math.Vector3", SORT_VECTOR, "xyz"},
             {"pygame.Color", SORT_VECTOR, "rgba"},
             {"pygame.color.Color", SORT_VECTOR, "rgba"}};

enum {
    AS_UNREAD,
    AS_INSTANCE,
    TWISTER_BYTES = sizeof(uint32_t[625]) // a generator's position and its 624 words
};

static py_t *base_of(py_t *type) {
    return py.PyType_GetSlot(type, PY_SLOT_BASE);
}

static bool is_heap_type(py_t *type) {
    return py.PyType_GetFlags(type) & PY_HEAP_TYPE;
}

static const char *module_of_class(py_t *type) {
    const char *name =
        is_heap_type(type) ? py_text(py_lookup(py_dict_of(type), "__module__")) : NULL;
    return name ? name : "";
}

static bool is_own_class(py_t *type) {
    return is_own_module(globals_of_module(module_of_class(type)));
}

static uint32_t classify(py_t *type) {
    for (py_t *base = type; base; base = base_of(base))
        for (uint32_t i = AS_INSTANCE + 1; i < COUNT_OF(known); i++)
            if (strcmp(base->name, known[i].name) == 0)
                return i;
    // A library's objects hold its own affairs. But pygame's groups hold the game's sprites.
    bool is_read = is_own_class(type) || strcmp(module_of_class(type), "pygame.sprite") == 0;
    return is_read ? AS_INSTANCE : AS_UNREAD;
}

// The note for the type's own address is taken if the class is copied too, so this uses the next.
static uint32_t index_in_known(py_t *value) {
    uint32_t *note = note_for((const char *)value->type + 1);
    if (!*note)
        *note = classify(value->type) + 1;
    return *note - 1;
}

static sort_t sort_of(py_t *value) {
    return known[index_in_known(value)].sort;
}

// An enum's class holds only its members.
static bool has_class_state(py_t *type) {
    return is_own_class(type) && known[classify(type)].sort != SORT_ENUM &&
           !py_lookup(py_dict_of(type), "_member_map_");
}

bool is_python_code(py_t *value) {
    sort_t sort = sort_of(value);
    return sort == SORT_FUNCTION || sort == SORT_OTHER_CODE ||
           (sort == SORT_CLASS && !has_class_state(value));
}

bool is_special_name(const char *name) {
    return name[0] == '_' && name[1] == '_' && strcmp(name + strlen(name) - 2, "__") == 0;
}

static copied_t copy_unread(py_t *value) {
    py.PyErr_Clear();
    return copy_string(COPIED_UNREAD, value->type->name);
}

static copied_t copy_word(const char *word) {
    return copy_string(COPIED_WORD, word ? word : "?");
}

static copied_t copy_str(py_t *value) {
    ssize_t size = 0;
    const char *text = py.PyUnicode_AsUTF8AndSize(value, &size);
    return text ? copy_text(COPIED_TEXT, text, (size_t)size) : copy_unread(value);
}

static copied_t copy_buffer(py_t *value) {
    py_buffer_t buffer;
    if (py.PyObject_GetBuffer(value, &buffer, PY_BUFFER_WITH_FORMAT) < 0)
        return copy_unread(value);
    bool holds_addresses = buffer.format && strchr(buffer.format, 'O');
    copied_t copied = holds_addresses ? copy_unread(value)
                                      : copy_text(COPIED_BYTES, buffer.bytes, (size_t)buffer.size);
    py.PyBuffer_Release(&buffer);
    return copied;
}

static copied_t copy_enum(py_t *value) {
    char name[LONGEST_NAME];
    const char *member = py_text(py_lookup(py_dict_of(value), "_name_"));
    return copy_word(join_name(name, value->type->name, ".", member ? member : "?"));
}

static copied_t copy_method(py_t *value) {
    py_t *function = py.PyMethod_Function(value);
    return copy_word(sort_of(function) == SORT_FUNCTION ? py_qualified_name(function) : NULL);
}

copied_t copy_python_value(py_t *value) {
    bool is_new = false;
    switch (sort_of(value)) {
    case SORT_UNREAD:
        return copy_unread(value);
    case SORT_NONE:
        return (copied_t){.kind = COPIED_NOTHING};
    case SORT_FLAG:
        return (copied_t){.kind = COPIED_FLAG, .index = py.PyLong_AsUnsignedLongLongMask(value)};
    case SORT_WHOLE:
        return copy_whole((int64_t)py.PyLong_AsUnsignedLongLongMask(value));
    case SORT_REAL:
        return copy_real(py.PyFloat_AsDouble(value));
    case SORT_TEXT:
        return copy_str(value);
    case SORT_BUFFER:
        return copy_buffer(value);
    case SORT_GENERATOR:
        return copy_generator(&value->unused, TWISTER_BYTES);
    case SORT_ENUM:
        return copy_enum(value);
    case SORT_FUNCTION:
        return copy_word(py_qualified_name(value));
    case SORT_METHOD:
        return copy_method(value);
    case SORT_OTHER_CODE:
        return copy_word(value->type->name);
    case SORT_CLASS:
        return has_class_state(value) ? announce_object(value, &is_new) : copy_word(value->name);
    default:
        return announce_object(value, &is_new);
    }
}

// ---- The parts of an object --------------------------------------------------------------------

static void add_attributes(py_t *object, bool skips_code) {
    py_t *dict = py_dict_of(object);
    py_t *key = NULL;
    py_t *value = NULL;
    for (ssize_t at = 0; dict && py.PyDict_Next(dict, &at, &key, &value);) {
        const char *name = py_text(key);
        if (name && !is_special_name(name) && !(skips_code && is_python_code(value)))
            add_entry(copy_string(COPIED_NAME, name), copy_python_value(value));
    }
}

static void add_slots(py_t *object) {
    for (py_t *type = object->type; type && is_heap_type(type); type = base_of(type)) {
        const py_member_t *member = py.PyType_GetSlot(type, PY_SLOT_MEMBERS);
        for (; member && member->name; member++) {
            if (member->type != PY_MEMBER_OBJECT || is_special_name(member->name))
                continue;
            py_t *value = *(py_t **)((char *)object + member->offset);
            if (value)
                add_entry(copy_string(COPIED_NAME, member->name), copy_python_value(value));
        }
    }
}

// It goes by the functions of the known base, since a subclass may have replaced them.
static void add_items(py_t *object, const char *base_name, const char *letters) {
    py_t *base = object->type;
    while (strcmp(base->name, base_name) != 0)
        base = base_of(base);
    ssize_t (*length_of)(py_t *) = (ssize_t(*)(py_t *))py.PyType_GetSlot(base, PY_SLOT_LENGTH);
    py_t *(*item_of)(py_t *, ssize_t) =
        (py_t * (*)(py_t *, ssize_t)) py.PyType_GetSlot(base, PY_SLOT_ITEM);
    ssize_t length = length_of && item_of ? length_of(object) : 0;
    for (ssize_t i = 0; i < length && (!letters || letters[i]); i++) {
        py_t *item = item_of(object, i);
        if (!item)
            break;
        add_entry(letters ? copy_text(COPIED_NAME, &letters[i], 1) : copy_whole(i),
                  copy_python_value(item));
        py.Py_DecRef(item);
    }
}

static void add_contents(py_t *object, uint32_t known_as) {
    sort_t sort = known[known_as].sort;
    py_t *key = NULL;
    py_t *value = NULL;
    ssize_t at = 0;
    ssize_t hash = 0;
    if (sort == SORT_LIST || sort == SORT_TUPLE || sort == SORT_VECTOR)
        add_items(object, known[known_as].name, known[known_as].parts);
    while (sort == SORT_SET && py._PySet_NextEntry(object, &at, &value, &hash))
        add_entry((copied_t){0}, copy_python_value(value));
    while (sort == SORT_DICT && py.PyDict_Next(object, &at, &key, &value))
        add_entry(copy_python_value(key), copy_python_value(value));
}

// A subclass of a list is a map once it has attributes too.
static shape_t shape_of(py_t *object, sort_t sort) {
    ssize_t at = 0;
    py_t *dict = sort == SORT_LIST ? py_dict_of(object) : NULL;
    if (sort == SORT_LIST && !(dict && py.PyDict_Next(dict, &at, NULL, NULL)))
        return SHAPE_LIST;
    if (sort == SORT_TUPLE)
        return SHAPE_TUPLE;
    return sort == SORT_SET ? SHAPE_SET : SHAPE_MAP;
}

void copy_announced_python_objects(void) {
    py_t *object = NULL;
    for (uint32_t i = 0; (object = (py_t *)announced_object(i)); i++) {
        uint32_t known_as = index_in_known(object);
        sort_t sort = known[known_as].sort;
        shape_t shape = shape_of(object, sort);
        begin_entries(i, shape);
        add_contents(object, known_as);
        if (sort == SORT_INSTANCE)
            add_entry(copy_string(COPIED_NAME, "__class__"), copy_word(object->type->name));
        if (shape == SHAPE_MAP)
            add_attributes(object, sort == SORT_CLASS);
        if (shape == SHAPE_MAP && sort != SORT_CLASS)
            add_slots(object);
    }
}
