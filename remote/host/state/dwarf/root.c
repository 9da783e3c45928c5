#include "root.h"

#include "container.h"
#include "stack.h"

static size_t identifier_length(const char *text) {
    return strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$");
}

// A dot is part of the variable's name only within the file that may come first: "ai.c:count".
static size_t variable_length(const char *text) {
    size_t length = strcspn(text, ":[");
    length = text[length] == ':' ? length : 0;
    while (text[length] == ':' || identifier_length(text + length))
        length++;
    return length;
}

static void move_on(root_t *root, uint64_t offset) {
    if (root->hop_count)
        root->hop_offsets[root->hop_count - 1] += offset;
    else
        root->offset += offset;
}

static void unwrap(root_t *root) {
    while (root->value.type->is_wrapper && root->value.type->members->len) {
        const member_t *inner = &g_array_index(root->value.type->members, member_t, 0);
        move_on(root, inner->offset);
        root->value.type = inner->type;
    }
}

static bool hop(root_t *root, types_t *types) {
    type_t *type = root->value.type;
    const container_t *span = type->container;
    if (span && (span->shape == SHAPE_SPAN || span->shape == SHAPE_SPAN_BY_END))
        move_on(root, span->first);
    else if (type->kind != TYPE_POINTER)
        return false;
    root->value.type = type_target(types, type);
    root->hop_offsets = g_renew(uint64_t, root->hop_offsets, root->hop_count + 1);
    root->hop_offsets[root->hop_count++] = 0;
    return true;
}

// The member of a tagged union has a dot in its name.
static const member_t *member_at(const type_t *type, const char *text) {
    for (guint i = 0; type->kind == TYPE_STRUCT && i < type->members->len; i++) {
        const member_t *member = &g_array_index(type->members, member_t, i);
        if (g_str_has_prefix(text, member->name) && !identifier_length(text + strlen(member->name)))
            return member;
    }
    return NULL;
}

static bool take_element(root_t *root, types_t *types, const char **at, dt_error_t *error) {
    int before = (int)(*at - root->name);
    char *end;
    uint64_t index = g_ascii_strtoull(*at + 1, &end, 10);
    unwrap(root);
    const type_t *type = root->value.type;
    if (!g_ascii_isdigit((*at)[1]) || *end != ']')
        return dt_fail(error, "in '%s', [ must be followed by a number and ]", root->name);
    if (type->kind == TYPE_ARRAY && index >= type->count)
        return dt_fail(error, "'%.*s' has only %zu elements", before, root->name, type->count);
    if (type->kind == TYPE_ARRAY)
        root->value.type = type->element;
    else if (!hop(root, types))
        return dt_fail(error, "'%.*s' is neither an array nor a pointer", before, root->name);
    move_on(root, index * root->value.type->size);
    *at = end + 1;
    return true;
}

static bool take_member(root_t *root, types_t *types, const char **at, dt_error_t *error) {
    int before = (int)(*at - root->name);
    *at += **at == '.' ? 1 : 2;
    g_autofree char *name = g_strndup(*at, identifier_length(*at));
    for (unwrap(root); root->value.type->kind == TYPE_POINTER; unwrap(root))
        hop(root, types);
    const type_t *type = root->value.type;
    const member_t *member = member_at(type, *at);
    if (!member) {
        g_autoptr(GString) names = g_string_new("");
        for (guint i = 0; type->kind == TYPE_STRUCT && i < type->members->len; i++)
            g_string_append_printf(names, " %s", g_array_index(type->members, member_t, i).name);
        return dt_fail(error, "'%.*s' has no member '%s' that can be read. It has:%s", before,
                       root->name, name, names->len ? names->str : " none");
    }
    *at += strlen(member->name);
    move_on(root, member->offset);
    root->value = *member;
    root->value.offset = 0;
    root->value.guard = NULL;
    root->value.owner = member->owner ? member->owner : type->name;
    root->as = DECLARED_MEMBER;
    return true;
}

root_t root_of(types_t *types, const variable_t *variable, const char *name) {
    member_t value = {.die = variable->die};
    value.type = type_of(types, &value.die);
    return (root_t){
        .name = g_strdup(name), .value = value, .as = variable->as, .variable = *variable};
}

bool root_parse(root_t *root, types_t *types, const char *text, dt_error_t *error) {
    g_autofree char *name = g_strndup(text, variable_length(text));
    variable_t variable;
    *root = (root_t){0};
    if (!program_find(types->program, name, &variable, error))
        return false;
    *root = root_of(types, &variable, text);
    for (const char *at = root->name + strlen(name); *at;) {
        if (*at != '[' && *at != '.' && !g_str_has_prefix(at, "->"))
            return dt_fail(error, "cannot read '%s' in '%s'; write .MEMBER or [INDEX]", at, text);
        bool is_taken = *at == '[' ? take_element(root, types, &at, error)
                                   : take_member(root, types, &at, error);
        if (!is_taken)
            return false;
    }
    return (root->value.type->kind != TYPE_OPAQUE && root->value.type->size) ||
           dt_fail(error, "'%s' is of a type that is not followed; docs/state.md lists them", text);
}

void root_clear(gpointer root) {
    g_free(((root_t *)root)->name);
    g_free(((root_t *)root)->hop_offsets);
}

// Gives the place of what the last hop leads to, or else that of the variable.
static bool find(const root_t *root, program_t *program, location_t *location, size_t *offset) {
    locate_variable(program, &root->variable, location);
    *offset = root->offset;
    for (int i = 0; i < root->hop_count; i++) {
        uint64_t address = 0;
        if (!location_read(program, location, *offset, program->pointer_size,
                           (uint8_t *)&address) ||
            !address)
            return false;
        location->pieces[0] = (piece_t){PIECE_IN_MEMORY, address, SIZE_MAX};
        location->count = 1;
        *offset = root->hop_offsets[i];
    }
    return true;
}

bool root_read(const root_t *root, program_t *program, uint8_t *bytes) {
    location_t location;
    size_t offset;
    return find(root, program, &location, &offset) &&
           location_read(program, &location, offset, size_of_value(&root->value), bytes);
}

bool root_read_number(const root_t *root, program_t *program, int64_t *number) {
    uint8_t bytes[2 * sizeof *number];
    if (!root_read(root, program, bytes))
        return false;
    *number = (int64_t)whole_number(&root->value, bytes);
    return true;
}

uint64_t root_address(const root_t *root, program_t *program, size_t offset, size_t size) {
    location_t location;
    size_t start;
    return find(root, program, &location, &start)
               ? location_address(&location, start + offset, size)
               : 0;
}
