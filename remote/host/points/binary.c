#include "binary.h"

#include "../support.h"

#include <gelf.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096
};

typedef struct {
    range_t range;
    const uint8_t *bytes;
} section_t;

typedef struct {
    GArray *code; // of section_t
    section_t unwind_index, unwind_frames;
} sections_t;

// ---- Segments and sections ---------------------------------------------------------------------

static uint64_t first_mapping(Elf *elf) {
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_LOAD)
            return header.p_vaddr - header.p_vaddr % PAGE_BYTES;
    return 0;
}

static void read_library_names(binary_t *binary, Elf_Data *data, size_t strings) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_SONAME)
            continue;
        char *name = elf_strptr(binary->elf, strings, entry.d_un.d_val);
        if (entry.d_tag == DT_SONAME)
            binary->soname = name;
        else if (name)
            g_ptr_array_add(binary->needed, name);
    }
}

static sections_t read_sections(binary_t *binary) {
    sections_t found = {.code = g_array_new(false, false, sizeof(section_t))};
    size_t names = 0;
    elf_getshdrstrndx(binary->elf, &names);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(binary->elf, each));) {
        GElf_Shdr header;
        Elf_Data *data = elf_getdata(each, NULL);
        if (!data || !gelf_getshdr(each, &header))
            continue;
        const char *name = elf_strptr(binary->elf, names, header.sh_name);
        section_t section = {{header.sh_addr, header.sh_addr + data->d_size}, data->d_buf};
        if (!name)
            continue;
        if (g_str_equal(name, ".data") || g_str_equal(name, ".bss"))
            g_array_append_val(binary->data, section.range);
        else if (!section.bytes)
            continue;
        else if (header.sh_type == SHT_DYNAMIC)
            read_library_names(binary, data, header.sh_link);
        else if (g_str_equal(name, ".eh_frame_hdr"))
            found.unwind_index = section;
        else if (g_str_equal(name, ".eh_frame"))
            found.unwind_frames = section;
        else if ((header.sh_flags & SHF_EXECINSTR) && !g_str_has_prefix(name, ".plt"))
            g_array_append_val(found.code, section);
    }
    return found;
}

// ---- Functions ---------------------------------------------------------------------------------

static void add_function(binary_t *binary, const sections_t *sections, range_t range,
                         const char *name) {
    for (guint i = 0; i < sections->code->len; i++) {
        const section_t *section = &g_array_index(sections->code, section_t, i);
        if (holds(section->range, range.start) && range.start < range.end &&
            range.end <= section->range.end && range.end <= UINT32_MAX) {
            const uint8_t *code = section->bytes + (range.start - section->range.start);
            function_t function = {range, code, name};
            g_array_append_val(binary->functions, function);
        }
    }
}

// Reads a four-byte offset that counts from `origin`. Returns 0 outside the section.
static uint64_t read_offset(const section_t *section, uint64_t address, uint64_t origin) {
    int32_t offset;
    if (!holds(section->range, address) || section->range.end - address < sizeof offset)
        return 0;
    memcpy(&offset, section->bytes + (address - section->range.start), sizeof offset);
    return origin + (uint64_t)offset;
}

// Stripping keeps the unwind tables, which give the start and the size of every function.
static void add_unwound_functions(binary_t *binary, const sections_t *sections) {
    enum {
        TABLE = 12, // in the index, after its encodings, a pointer and a count
        START = 8,  // in a description, after its length and its parent
        SIZE = 12
    };
    const section_t *index = &sections->unwind_index;
    const section_t *frames = &sections->unwind_frames;
    uint64_t origin = index->range.start;
    // Every linker writes this version and these encodings.
    if (!holds(index->range, origin + TABLE) || memcmp(index->bytes, "\x01\x1B\x03\x3B", 4) != 0)
        return;
    for (uint64_t row = origin + TABLE; row < index->range.end; row += 2 * sizeof(int32_t)) {
        uint64_t start = read_offset(index, row, origin);
        uint64_t description = read_offset(index, row + sizeof(int32_t), origin);
        if (read_offset(frames, description + START, description + START) == start)
            add_function(binary, sections,
                         (range_t){start, read_offset(frames, description + SIZE, start)}, NULL);
    }
}

static void add_named_functions(binary_t *binary, const sections_t *sections) {
    int count = dwfl_module_getsymtab(binary->module);
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name =
            dwfl_module_getsym_info(binary->module, i, &symbol, &start, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
            add_function(binary, sections, (range_t){start, start + symbol.st_size}, name);
    }
}

static int compare_functions(const void *first, const void *second) {
    uint64_t a = ((const function_t *)first)->range.start;
    uint64_t b = ((const function_t *)second)->range.start;
    return (a > b) - (a < b);
}

// GLib's sort is stable, so of two functions at one address, the one that was added first stays.
static void drop_overlaps(GArray *functions) {
    g_array_sort(functions, compare_functions);
    function_t *all = (function_t *)functions->data;
    guint kept = 0;
    for (guint i = 0; i < functions->len; i++)
        if (!kept || all[i].range.start >= all[kept - 1].range.end)
            all[kept++] = all[i];
    g_array_set_size(functions, kept);
}

int function_at(const binary_t *binary, uint64_t address) {
    const function_t *all = (function_t *)binary->functions->data;
    for (guint low = 0, high = binary->functions->len; low < high;) {
        guint middle = (low + high) / 2;
        if (holds(all[middle].range, address))
            return (int)middle;
        if (address < all[middle].range.start)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

binary_t binary_open(const char *path) {
    static const Dwfl_Callbacks finders = {.find_debuginfo = dwfl_standard_find_debuginfo};
    g_unsetenv("DEBUGINFOD_URLS"); // the points must not depend on what a server has today
    Dwfl *session = dwfl_begin(&finders);
    binary_t binary = {.module = dwfl_report_elf(session, path, path, -1, 0, true),
                       .name = g_path_get_basename(path),
                       .data = g_array_new(false, false, sizeof(range_t)),
                       .functions = g_array_new(false, false, sizeof(function_t)),
                       .needed = g_ptr_array_new()};
    dwfl_report_end(session, NULL, NULL);
    GElf_Addr bias;
    GElf_Ehdr header;
    binary.elf = binary.module ? dwfl_module_getelf(binary.module, &bias) : NULL;
    if (!binary.elf || !gelf_getehdr(binary.elf, &header) || header.e_machine != EM_X86_64)
        give_up("%s cannot be read as a program for x86-64", path);
    binary.base = first_mapping(binary.elf);
    binary.is_fixed = header.e_type == ET_EXEC;

    sections_t sections = read_sections(&binary);
    add_named_functions(&binary, &sections);
    add_unwound_functions(&binary, &sections);
    drop_overlaps(binary.functions);
    g_array_unref(sections.code);
    return binary;
}
