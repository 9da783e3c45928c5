#include "program.h"

#include "location.h"
#include "stack.h"

#include <dwarf.h>

// Where a variable stands, and how it is to be called.
typedef struct {
    program_t *program;
    const char *file;
    Dwarf_Addr bias;
    GHashTable *declared; // a declaration's DIE -> its name in full, for its definition
} unit_t;

static bool is_system_path(const char *path) {
    return (g_str_has_prefix(path, "/usr/") && !strstr(path, "/src/")) ||
           g_str_has_prefix(path, "/lib/") || g_str_has_prefix(path, "/lib64/");
}

// In libdw 0.188, dwarf_decl_file aborts on a split unit, and misses the file that clang numbers 0.
const char *declaring_file(Dwarf_Die *die) {
    Dwarf_Attribute number;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    bool is_known =
        dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &number), &index) == 0 &&
        dwarf_cu_die(number.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
        dwarf_getsrcfiles(&unit, &files, NULL) == 0;
    return is_known ? dwarf_filesrc(files, index, NULL, NULL) : NULL;
}

bool is_foreign_source(const char *path) {
    static const char *const parts[] = {"/include/c++/",   "/.cargo/registry/", "/rustc/",
                                        "/usr/src/rustc-", "/rust/deps/",       "/lib/rustlib/",
                                        "<built-in>"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (strstr(path, parts[i]))
            return true;
    return is_system_path(path) || g_str_has_suffix(path, "/doubletake.h");
}

bool is_foreign(Dwarf_Die *die) {
    const char *file = declaring_file(die);
    return file && is_foreign_source(file);
}

bool is_own_module(const program_t *program, Dwfl_Module *module) {
    const char *path = dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    if (strcmp(path, program->path) == 0)
        return true;
    return *path == '/' && !is_system_path(path) && !strstr(strrchr(path, '/'), "doubletake");
}

Dwarf_Die contents_of(Dwarf_Die *unit) {
    uint8_t kind;
    Dwarf_Die split;
    bool is_split = dwarf_cu_info(unit->cu, NULL, &kind, NULL, &split, NULL, NULL, NULL) == 0 &&
                    kind == DW_UT_skeleton && split.addr;
    return is_split ? split : *unit;
}

bool is_own_unit(Dwarf_Die *unit) {
    return !dwarf_diename(unit) || !strstr(dwarf_diename(unit), "remote/library/");
}

static const char *file_of(Dwarf_Die *unit) {
    const char *path = dwarf_diename(unit) ? dwarf_diename(unit) : "";
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static char *name_in(const char *scope, Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    return *scope && name ? g_strconcat(scope, "::", name, NULL) : g_strdup(name ? name : scope);
}

static const char *keep_name(program_t *program, const char *scope, Dwarf_Die *die) {
    g_autofree char *name = name_in(scope, die);
    return g_string_chunk_insert(program->names, name);
}

static void note_variable(const unit_t *unit, Dwarf_Die *die, const char *scope, declared_t as) {
    variable_t variable = {.file = unit->file, .die = *die, .as = as, .bias = unit->bias};
    if (dwarf_hasattr(die, DW_AT_location)) {
        if (is_static(die, unit->bias, &variable.address) && dwarf_diename(die)) {
            variable.name = keep_name(unit->program, scope, die);
            g_array_append_val(unit->program->variables, variable);
        }
    } else if (*scope && as == DECLARED_GLOBAL && dwarf_diename(die)) {
        g_hash_table_insert(unit->declared, die->addr,
                            (gpointer)keep_name(unit->program, scope, die));
    }
}

// Each unit that includes a header defines its structs again. Only another size makes a rival.
static void note_definition(program_t *program, Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    if (!name || dwarf_hasattr(die, DW_AT_declaration))
        return;
    GArray *known = g_hash_table_lookup(program->definitions, name);
    if (!known) {
        known = g_array_new(false, false, sizeof *die);
        g_hash_table_insert(program->definitions, (gpointer)name, known);
    }
    for (guint i = 0; i < known->len; i++)
        if (dwarf_bytesize(&g_array_index(known, Dwarf_Die, i)) == dwarf_bytesize(die))
            return;
    g_array_append_val(known, *die);
}

static void index_scope(const unit_t *unit, Dwarf_Die *parent, const char *scope) {
    bool is_function =
        dwarf_tag(parent) == DW_TAG_subprogram || dwarf_tag(parent) == DW_TAG_lexical_block;
    Dwarf_Die die;
    for (bool more = first_child(parent, &die); more; more = next_sibling(&die)) {
        int tag = dwarf_tag(&die);
        bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        if (tag == DW_TAG_variable || (tag == DW_TAG_member && dwarf_hasattr(&die, DW_AT_external)))
            note_variable(unit, &die, scope, is_function ? DECLARED_STATIC : DECLARED_GLOBAL);
        if (is_class)
            note_definition(unit->program, &die);
        if (is_class || tag == DW_TAG_namespace || tag == DW_TAG_subprogram ||
            tag == DW_TAG_lexical_block) {
            g_autofree char *inner = name_in(scope, &die);
            if (strcmp(inner, "std") != 0)
                index_scope(unit, &die, inner);
        }
    }
}

// C++ defines a member or a namespace's variable apart from its declaration, and link-time
// optimisation puts every variable into a unit apart from its description.
static void name_by_declaration(variable_t *variable, GHashTable *declared) {
    Dwarf_Attribute link;
    Dwarf_Die die = variable->die;
    Dwarf_Die unit;
    while ((dwarf_attr(&die, DW_AT_abstract_origin, &link) ||
            dwarf_attr(&die, DW_AT_specification, &link)) &&
           dwarf_formref_die(&link, &die)) {
        const char *name = g_hash_table_lookup(declared, die.addr);
        variable->name = name ? name : variable->name;
        if (*variable->file == '<' && dwarf_diecu(&die, &unit, NULL, NULL))
            variable->file = file_of(&unit);
    }
}

// If the program uses a library's global, the loader moves it into the program: a copy relocation.
static void follow_copies(program_t *program, Dwfl_Module *executable, guint first) {
    g_autoptr(GHashTable) copies = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (int i = 1; i < dwfl_module_getsymtab(executable); i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(executable, i, &symbol, &address, NULL, NULL, NULL);
        if (name && symbol.st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) == STT_OBJECT &&
            GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
            g_hash_table_insert(copies, (gpointer)name, g_memdup2(&address, sizeof address));
    }
    for (guint i = first; i < program->variables->len; i++) {
        variable_t *each = &g_array_index(program->variables, variable_t, i);
        Dwarf_Attribute text;
        const char *name =
            dwarf_formstring(dwarf_attr_integrate(&each->die, DW_AT_linkage_name, &text));
        const GElf_Addr *copy = g_hash_table_lookup(copies, name ? name : each->name);
        if (copy && dwarf_hasattr_integrate(&each->die, DW_AT_external))
            each->address = *copy;
    }
}

// A ported game may be a 32-bit program.
static void note_machine(program_t *program, Dwfl_Module *module) {
    Dwarf_Addr bias;
    GElf_Ehdr header;
    if (gelf_getehdr(dwfl_module_getelf(module, &bias), &header)) {
        program->machine = header.e_machine;
        program->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
    }
}

static void index_module(program_t *program, Dwfl_Module *module) {
    note_machine(program, module);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    unit_t unit = {.program = program, .declared = declared};
    guint first = program->variables->len;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &unit.bias);
    Dwarf_Die die;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &die, NULL) == 0;) {
        Dwarf_Die contents = contents_of(&die);
        unit.file = file_of(&contents);
        if (is_own_unit(&contents))
            index_scope(&unit, &contents, "");
    }
    for (guint i = first; i < program->variables->len; i++)
        name_by_declaration(&g_array_index(program->variables, variable_t, i), declared);
}

static int add_module(Dwfl_Module *module, void **unused, const char *path, Dwarf_Addr start,
                      void *modules) {
    (void)unused, (void)path, (void)start;
    g_ptr_array_add(modules, module);
    return DWARF_CB_OK;
}

GPtrArray *own_modules(const program_t *program) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    GPtrArray *own = g_ptr_array_new();
    dwfl_getmodules(program->dwfl, add_module, all, 0);
    for (guint i = 0; i < all->len; i++) {
        const char *path =
            dwfl_module_info(all->pdata[i], NULL, NULL, NULL, NULL, NULL, NULL, NULL);
        if (is_own_module(program, all->pdata[i]))
            g_ptr_array_insert(own, strcmp(path, program->path) == 0 ? 0 : -1, all->pdata[i]);
    }
    return own;
}

static void index_program(program_t *program) {
    g_autoptr(GPtrArray) modules = own_modules(program);
    guint of_executable = 0;
    for (guint i = 0; i < modules->len; i++) {
        index_module(program, modules->pdata[i]);
        of_executable = i ? of_executable : program->variables->len;
    }
    if (of_executable < program->variables->len)
        follow_copies(program, modules->pdata[0], of_executable);
}

static bool has_own_debug_info(const program_t *program) {
    g_autoptr(GPtrArray) modules = own_modules(program);
    Dwarf_Addr bias;
    return modules->len && dwfl_module_getdwarf(modules->pdata[0], &bias);
}

bool program_open(program_t *program, pid_t pid, const debugger_t *debugger, dt_error_t *error) {
    static const Dwfl_Callbacks finders = {.find_elf = dwfl_linux_proc_find_elf,
                                           .find_debuginfo = dwfl_standard_find_debuginfo};
    // libdw would ask these servers about each library that has no debug info, at every start.
    g_unsetenv("DEBUGINFOD_URLS");
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
    *program = (program_t){
        .pid = pid,
        .debugger = debugger,
        .memory = memory_new(debugger),
        .stack = stack_new(),
        .pointer_size = sizeof(void *),
        .dwfl = dwfl_begin(&finders),
        .path = g_file_read_link(link, NULL),
        .names = g_string_chunk_new(1 << 14),
        .variables = g_array_new(false, false, sizeof(variable_t)),
        .definitions =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .symbols = g_hash_table_new(NULL, NULL),
    };
    program_look_at(program, pid);
    if (!program->path || dwfl_linux_proc_report(program->dwfl, pid) != 0 ||
        dwfl_report_end(program->dwfl, NULL, NULL) != 0)
        return dt_fail(error, "cannot read the game's memory map; it may have exited");
    index_program(program);
    return g_hash_table_size(program->definitions) || program->variables->len ||
           has_own_debug_info(program) ||
           dt_fail(error,
                   "%s has no debug info, so its variables cannot be read. Build it with -g and do "
                   "not strip it, or install its debug symbols",
                   program->path);
}

void program_close(program_t *program) {
    g_hash_table_unref(program->symbols);
    g_hash_table_unref(program->definitions);
    g_array_unref(program->variables);
    g_string_chunk_free(program->names);
    g_free(program->path);
    stack_destroy(program->stack);
    memory_destroy(program->memory);
    dwfl_end(program->dwfl);
}

void program_look_at(program_t *program, pid_t pid) {
    memory_look_at(program->memory, pid);
    stack_doubt(program->stack);
}

static bool is_called(const variable_t *variable, const char *name) {
    size_t length = strlen(variable->file);
    if (strncmp(name, variable->file, length) == 0 && name[length] == ':')
        name += length + 1;
    return strcmp(variable->name, name) == 0;
}

bool program_find(program_t *program, const char *name, variable_t *found, dt_error_t *error) {
    const variable_t *match = NULL;
    for (guint i = 0; i < program->variables->len; i++) {
        const variable_t *each = &g_array_index(program->variables, variable_t, i);
        if (!is_called(each, name))
            continue;
        if (match && (match->address != each->address || !each->address))
            return dt_fail(error, "several variables are called '%s'. Write '%s:%s' or '%s:%s'",
                           name, match->file, match->name, each->file, each->name);
        match = each;
    }
    if (match) {
        *found = *match;
        return true;
    }
    return (strstr(name, "::") && stack_find(program, name, found)) ||
           dt_fail(error,
                   "%s has no variable '%s'. Name a global, or FUNCTION::NAME for a static or a "
                   "local. An optimiser drops what is never read",
                   program->path, name);
}

bool read_pointer(const program_t *program, uint64_t address, uint64_t *pointer) {
    *pointer = 0;
    return memory_read(program->memory, address, pointer, program->pointer_size);
}

uint64_t pointer_in(const program_t *program, const uint8_t *bytes) {
    uint64_t wide;
    uint32_t narrow;
    if (program->pointer_size == sizeof narrow) {
        memcpy(&narrow, bytes, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, bytes, sizeof wide);
    return wide;
}

const char *program_symbol(program_t *program, uint64_t address) {
    gpointer key = GSIZE_TO_POINTER(address); // NOLINT(performance-no-int-to-ptr)
    gpointer name;
    if (!g_hash_table_lookup_extended(program->symbols, key, NULL, &name)) {
        Dwfl_Module *module = dwfl_addrmodule(program->dwfl, address);
        name = module ? (gpointer)dwfl_module_addrname(module, address) : NULL;
        g_hash_table_insert(program->symbols, key, name);
    }
    return name;
}
