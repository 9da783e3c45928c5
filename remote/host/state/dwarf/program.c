#include "program.h"

#include <dwarf.h>
#include <sys/uio.h>
#include <unistd.h>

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

bool is_foreign(Dwarf_Die *die) {
    const char *file = declaring_file(die);
    return file && (is_system_path(file) || g_str_has_suffix(file, "/doubletake.h"));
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

static bool fixed_address(Dwarf_Die *die, Dwarf_Addr *address) {
    Dwarf_Attribute location;
    Dwarf_Op *ops;
    size_t count;
    if (!dwarf_attr(die, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &ops, &count) != 0 || count != 1)
        return false;
    *address = ops->number;
    Dwarf_Attribute indexed;
    if (ops->atom == DW_OP_addrx || ops->atom == DW_OP_GNU_addr_index)
        return dwarf_getlocation_attr(&location, ops, &indexed) == 0 &&
               dwarf_formaddr(&indexed, address) == 0 && *address;
    return ops->atom == DW_OP_addr && *address; // the linker leaves 0 for what it has dropped
}

static char *name_in(const char *scope, Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    return *scope && name ? g_strconcat(scope, "::", name, NULL) : g_strdup(name ? name : scope);
}

static void note_variable(const unit_t *unit, Dwarf_Die *die, const char *scope, declared_t as) {
    Dwarf_Addr address;
    if (!dwarf_diename(die))
        return;
    if (!fixed_address(die, &address)) {
        if (*scope && dwarf_hasattr(die, DW_AT_declaration))
            g_hash_table_insert(unit->declared, die->addr, name_in(scope, die));
        return;
    }
    variable_t variable = {.name = name_in(scope, die),
                           .file = unit->file,
                           .die = *die,
                           .as = as,
                           .address = address + unit->bias};
    g_array_append_val(unit->program->variables, variable);
}

// Each unit that includes a header defines its structs again. Only another size makes a rival.
static void note_definition(program_t *program, Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    gpointer known;
    if (!name || dwarf_hasattr(die, DW_AT_declaration))
        return;
    if (!g_hash_table_lookup_extended(program->definitions, name, NULL, &known))
        g_hash_table_insert(program->definitions, (gpointer)name, g_memdup2(die, sizeof *die));
    else if (known && dwarf_bytesize(known) != dwarf_bytesize(die))
        g_hash_table_insert(program->definitions, (gpointer)name, NULL);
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

// C++ defines a member or a namespace's variable apart from its declaration, before it or after.
static void index_unit(const unit_t *unit, Dwarf_Die *die) {
    GArray *variables = unit->program->variables;
    guint first = variables->len;
    index_scope(unit, die, "");
    for (guint i = first; i < variables->len; i++) {
        variable_t *variable = &g_array_index(variables, variable_t, i);
        Dwarf_Attribute link;
        Dwarf_Die declaration = {0};
        dwarf_formref_die(dwarf_attr(&variable->die, DW_AT_specification, &link), &declaration);
        const char *name = g_hash_table_lookup(unit->declared, declaration.addr);
        if (name) {
            g_free(variable->name);
            variable->name = g_strdup(name);
        }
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

static int index_module(Dwfl_Module *module, void **unused, const char *path, Dwarf_Addr start,
                        void *context) {
    (void)unused, (void)path, (void)start;
    program_t *program = context;
    if (!is_own_module(program, module))
        return DWARF_CB_OK;
    note_machine(program, module);
    g_autoptr(GHashTable) declared = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    unit_t unit = {.program = program, .declared = declared};
    for (Dwarf_Die *die = NULL; (die = dwfl_module_nextcu(module, die, &unit.bias));) {
        Dwarf_Die contents = contents_of(die);
        const char *file = dwarf_diename(&contents) ? dwarf_diename(&contents) : "";
        unit.file = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
        if (is_own_unit(&contents))
            index_unit(&unit, &contents);
    }
    return DWARF_CB_OK;
}

void clear_variable(gpointer variable) {
    g_free(((variable_t *)variable)->name);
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
        .pointer_size = sizeof(void *),
        .dwfl = dwfl_begin(&finders),
        .path = g_file_read_link(link, NULL),
        .variables = g_array_new(false, false, sizeof(variable_t)),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .symbols = g_hash_table_new(NULL, NULL),
    };
    g_array_set_clear_func(program->variables, clear_variable);
    if (!program->path || dwfl_linux_proc_report(program->dwfl, pid) != 0 ||
        dwfl_report_end(program->dwfl, NULL, NULL) != 0)
        return dt_fail(error, "cannot read the game's memory map; it may have exited");
    dwfl_getmodules(program->dwfl, index_module, program, 0);
    return g_hash_table_size(program->definitions) || program->variables->len ||
           dt_fail(error,
                   "%s has no debug info, so its variables cannot be read. Build it with -g and do "
                   "not strip it, or install its debug symbols",
                   program->path);
}

void program_close(program_t *program) {
    g_hash_table_unref(program->symbols);
    g_hash_table_unref(program->definitions);
    g_array_unref(program->variables);
    g_free(program->path);
    dwfl_end(program->dwfl);
}

static bool is_called(const variable_t *variable, const char *name) {
    size_t length = strlen(variable->file);
    if (strncmp(name, variable->file, length) == 0 && name[length] == ':')
        name += length + 1;
    return strcmp(variable->name, name) == 0;
}

static bool find_local(program_t *program, const char *name, variable_t *found, dt_error_t *error) {
    g_autoptr(GArray) locals = program_locals(program, error);
    for (guint i = 0; locals && i < locals->len; i++) {
        const variable_t *local = &g_array_index(locals, variable_t, i);
        if (strcmp(local->name, name) != 0)
            continue;
        *found = *local;
        found->name = NULL;
        return found->address ||
               dt_fail(error,
                       "the optimiser keeps '%s' in no memory. Name the struct that it points to, "
                       "or build with -O0",
                       name);
    }
    return false;
}

bool program_find(program_t *program, const char *name, variable_t *found, dt_error_t *error) {
    const variable_t *match = NULL;
    for (guint i = 0; i < program->variables->len; i++) {
        const variable_t *each = &g_array_index(program->variables, variable_t, i);
        if (!is_called(each, name))
            continue;
        if (match && match->address != each->address)
            return dt_fail(error, "several variables are called '%s'. Write '%s:%s' or '%s:%s'",
                           name, match->file, match->name, each->file, each->name);
        match = each;
    }
    if (match) {
        *found = *match;
        found->name = NULL;
        return true;
    }
    dt_fail(error,
            "%s has no variable '%s'. Name a global, or FUNCTION::NAME for a static or for a local "
            "of a function that is running. An optimiser drops what is never read",
            program->path, name);
    return strstr(name, "::") && find_local(program, name, found, error);
}

// With Yama, only a process's ancestors may read it. So a debugger's file is used if there is one.
bool read_memory(const program_t *program, pid_t pid, uint64_t address, void *bytes, size_t size) {
    if (program->debugger)
        return pread(program->debugger->memory, bytes, size, (off_t)address) == (ssize_t)size;
    struct iovec here = {bytes, size};
    struct iovec there = {(void *)address, size}; // NOLINT(performance-no-int-to-ptr)
    return process_vm_readv(pid, &here, 1, &there, 1, 0) == (ssize_t)size;
}

bool read_pointer(const program_t *program, pid_t pid, uint64_t address, uint64_t *pointer) {
    *pointer = 0;
    return read_memory(program, pid, address, pointer, program->pointer_size);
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
