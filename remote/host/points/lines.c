// The points of a binary with debug info: each line of the game's own files that has a statement.
//
// An optimizer copies, splits and inlines functions. So a line belongs to the function that is
// defined last above it in its file, wherever its instructions have gone.
#include "points.h"

#include "../state/dwarf/program.h"

#include <dwarf.h>
#include <string.h>

// The start of a statement, or of the definition of a function.
typedef struct {
    const char *file; // interned, so that equal paths are equal pointers
    int line;
    const char *function; // NULL for a statement
    uint32_t address;
} place_t;

typedef struct {
    const binary_t *binary;
    const listing_t *listings;
    GArray *places;
    const char *folder; // in which the current unit was compiled
    GHashTable *paths;  // libdw's name of a file in that unit -> the result of own_path
} reader_t;

// ---- Reading the debug info --------------------------------------------------------------------

// Returns NULL for a file that is not the game's. A distribution's builds give relative paths.
static const char *own_path(const reader_t *reader, const char *name) {
    gpointer known = NULL;
    if (!name || g_hash_table_lookup_extended(reader->paths, name, NULL, &known))
        return known;
    bool has_folder = reader->folder && g_path_is_absolute(reader->folder);
    g_autofree char *full = g_canonicalize_filename(name, has_folder ? reader->folder : "/");
    const char *path = has_folder || g_path_is_absolute(name) ? full : full + 1;
    path = is_foreign_source(path) ? NULL : g_intern_string(path);
    g_hash_table_insert(reader->paths, (gpointer)name, (gpointer)path);
    return path;
}

// The linker leaves the lines of code that it has dropped in the table, at meaningless addresses.
static bool is_instruction(const reader_t *reader, Dwarf_Die *unit, uint64_t address) {
    int index = function_at(reader->binary, address);
    if (index < 0 || dwarf_haspc(unit, address) <= 0)
        return false;
    const listing_t *listing = &reader->listings[index];
    size_t at = address - g_array_index(reader->binary->functions, function_t, index).range.start;
    if (listing->is_irregular) // the compiler knows better than our walk
        return at == 0 || !(listing->marks[at] & MARK_DATA);
    return listing->marks[at] & MARK_INSTRUCTION;
}

static void read_statements(reader_t *reader, Dwarf_Die *unit) {
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(unit, &rows, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        bool is_statement = false;
        bool is_end = false;
        Dwarf_Addr address = 0;
        place_t place = {.file = own_path(reader, dwarf_linesrc(row, NULL, NULL))};
        dwarf_linebeginstatement(row, &is_statement);
        dwarf_lineendsequence(row, &is_end);
        dwarf_lineaddr(row, &address);
        dwarf_lineno(row, &place.line);
        place.address = (uint32_t)address;
        if (place.file && place.line > 0 && is_statement && !is_end &&
            is_instruction(reader, unit, address))
            g_array_append_val(reader->places, place);
    }
}

// Such as a lambda, which would take the rest of the function that it stands in. gcc calls it
// artificial, and clang only gives it the mangled name of something local.
static bool is_nested(Dwarf_Die *die) {
    Dwarf_Attribute name;
    const char *mangled = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &name));
    return dwarf_hasattr_integrate(die, DW_AT_artificial) ||
           (mangled && g_str_has_prefix(mangled, "_ZZ"));
}

static int read_definition(Dwarf_Die *die, void *context) {
    reader_t *reader = context;
    place_t place = {.file = own_path(reader, declaring_file(die)), .function = dwarf_diename(die)};
    if (place.file && place.function && dwarf_decl_line(die, &place.line) == 0 && !is_nested(die))
        g_array_append_val(reader->places, place);
    return DWARF_CB_OK;
}

static void read_unit(reader_t *reader, Dwarf_Die *unit) {
    Dwarf_Die contents = contents_of(unit);
    if (!is_own_unit(&contents))
        return;
    Dwarf_Attribute folder;
    reader->folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &folder));
    g_hash_table_remove_all(reader->paths);
    read_statements(reader, unit);
    dwarf_getfuncs(&contents, read_definition, reader, 0);
}

// ---- Numbering the lines -----------------------------------------------------------------------

// A definition comes before the statements of its line.
static int compare_places(const void *first, const void *second) {
    const place_t *a = first;
    const place_t *b = second;
    if (a->file != b->file)
        return strcmp(a->file, b->file);
    return a->line != b->line ? a->line - b->line : !a->function - !b->function;
}

static void end_function(points_t *points, const place_t *definition, uint32_t first) {
    if (definition && points->total > first)
        add_function_row(points, definition->function, definition->file, definition->line, first);
}

static void number_file(points_t *points, const place_t *start, const place_t *end) {
    cJSON *lines = cJSON_CreateArray();
    const place_t *definition = NULL;
    uint32_t first = points->total;
    int line = 0;
    for (const place_t *place = start; place < end; place++) {
        if (place->function) {
            end_function(points, definition, first);
            definition = place;
            first = points->total;
            continue;
        }
        if (place->line != line) {
            line = place->line;
            cJSON_AddItemToArray(lines, cJSON_CreateNumber(line));
            points->total++;
        }
        coverage_site_t site = {place->address, points->total - 1};
        g_array_append_val(points->sites, site);
    }
    end_function(points, definition, first);
    if (!line) {
        cJSON_Delete(lines);
        return;
    }
    cJSON *row = cJSON_CreateArray();
    cJSON_AddItemToArray(row, cJSON_CreateString(start->file));
    cJSON_AddItemToArray(row, lines);
    cJSON_AddItemToArray(points->files, row);
}

void find_lines(const binary_t *binary, const listing_t *listings, points_t *points) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(place_t));
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    reader_t reader = {.binary = binary, .listings = listings, .places = places, .paths = paths};
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(binary->module, unit, &bias));)
        if (bias == 0) // it is 0 unless the file was moved after its debug info was split off
            read_unit(&reader, unit);

    g_array_sort(places, compare_places);
    const place_t *all = (place_t *)places->data;
    for (guint start = 0, end = 0; start < places->len; start = end) {
        while (end < places->len && all[end].file == all[start].file)
            end++;
        number_file(points, &all[start], &all[end]);
    }
}
