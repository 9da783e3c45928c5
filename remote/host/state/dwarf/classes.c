#include "classes.h"

#include <dlfcn.h>
#include <dwarf.h>

// Returns "vtable for game::Box<int>", or NULL. A machine that runs C++ has this library.
static char *demangled(const char *symbol) {
    static char *(*demangle)(const char *, char *, size_t *, int *);
    void *library = demangle ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        *(void **)&demangle = dlsym(library, "__cxa_demangle");
    return demangle ? demangle(symbol, NULL, NULL, &(int){0}) : NULL;
}

// `mangled` is the class's part of its functions' symbols, as in _ZN4game3BoxIiE5thinkEv.
static bool has_functions_of(Dwarf_Die *class, const char *mangled) {
    Dwarf_Die die;
    for (bool more = first_child(class, &die); more; more = next_sibling(&die)) {
        Dwarf_Attribute text;
        const char *symbol = dwarf_formstring(dwarf_attr(&die, DW_AT_linkage_name, &text));
        if (symbol && g_str_has_prefix(symbol, "_ZN") &&
            g_str_has_prefix(symbol + strlen("_ZN") + (symbol[3] == 'K'), mangled))
            return true;
    }
    return false;
}

// A vtable's symbol is _ZTV and the class: each name after its length, and then the arguments of a
// template, as in _ZTVN4game3BoxIiEE.
static type_t *class_of_symbol(types_t *types, const char *symbol) {
    bool is_nested = symbol[strlen("_ZTV")] == 'N';
    const char *start = symbol + strlen("_ZTV") + is_nested;
    g_autofree char *mangled = g_strndup(start, strlen(start) - is_nested);
    char *at = mangled;
    const char *last = at;
    size_t length = 0;
    while (g_ascii_isdigit(*at)) {
        size_t wanted = strtoul(at, &at, 10);
        last = at;
        at += length = strnlen(at, wanted);
    }
    g_autofree char *spelt = demangled(symbol);
    Dwarf_Die *only = NULL;
    int count = 0;
    GHashTableIter each;
    gpointer name;
    gpointer dies;
    g_hash_table_iter_init(&each, types->program->definitions);
    while (g_hash_table_iter_next(&each, &name, &dies)) {
        if (strcspn(name, "<") != length || strncmp(name, last, length) != 0)
            continue;
        // Compilers may spell an argument in other ways than the library does, as in "long int".
        if (spelt && ((char *)name)[length] && g_str_has_suffix(spelt, name))
            return type_named(types, name);
        for (guint i = 0; i < ((GArray *)dies)->len; i++, count++)
            if (has_functions_of(only = &g_array_index((GArray *)dies, Dwarf_Die, i), mangled))
                return type_from(types, only);
    }
    return type_from(types, count == 1 ? only : NULL); // a class of one file has no such symbols
}

static type_t *class_of_vtable(types_t *types, uint64_t vtable) {
    gpointer key = GSIZE_TO_POINTER(vtable); // NOLINT(performance-no-int-to-ptr)
    type_t *type = g_hash_table_lookup(types->by_vtable, key);
    if (!type) {
        const char *symbol = program_symbol(types->program, vtable - 1);
        bool is_vtable = symbol && g_str_has_prefix(symbol, "_ZTV");
        type = is_vtable ? class_of_symbol(types, symbol) : type_from(types, NULL);
        g_hash_table_insert(types->by_vtable, key, type);
    }
    return type->has_vtable ? type : NULL;
}

// The low half of an offset is enough, whatever the size of a pointer.
static bool read_offset(const types_t *types, uint64_t address, int32_t *offset) {
    return memory_read(types->program->memory, address, offset, sizeof *offset);
}

type_t *real_class(types_t *types, type_t *type, uint64_t *address) {
    uint64_t vtable;
    int32_t offset_to_top;
    if (!type->has_vtable || !read_pointer(types->program, *address, &vtable))
        return type;
    type_t *real = class_of_vtable(types, vtable);
    if (!real || !read_offset(types, vtable - 2 * types->program->pointer_size, &offset_to_top))
        return type;
    *address += (uint64_t)offset_to_top;
    return real;
}

void place_virtual_bases(types_t *types, type_t *type, const uint8_t *bytes) {
    if (!class_of_vtable(types, pointer_in(types->program, bytes))) // it is not constructed yet
        return;
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL); // a diamond names a base twice
    for (guint i = 0; i < type->virtuals->len; i++) {            // it grows meanwhile
        virtual_base_t base = g_array_index(type->virtuals, virtual_base_t, i);
        int32_t offset;
        if (base.vtable_offset + types->program->pointer_size <= type->size &&
            read_offset(types, pointer_in(types->program, bytes + base.vtable_offset) - base.slot,
                        &offset) &&
            g_hash_table_add(placed, base.type->members))
            add_member(
                type, (member_t){.type = base.type, .offset = base.vtable_offset + (size_t)offset});
    }
    g_array_set_size(type->virtuals, 0);
}
