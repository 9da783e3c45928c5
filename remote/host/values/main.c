// doubletake-values: prints every value of a running game, with its address and its declaration.
//
//     doubletake-values [--field NAME]... [--ignore PATH]... [--array RULE]... PID
//
// The search for suspects runs it on a game that gdb has stopped, hosted or ported, to learn what
// is worth a watchpoint. It uses the host's state reader, and reads twice: first the fields alone,
// so that their values have the very paths that a difference names, and then everything else.
//
// The output is one line of JSON. A leaf has its path, address, size, bytes and text, whether it is
// ignored, and an index into "declarations".
//
//     {"leaves": [["hero.hp", 4210752, 4, "07000000", "7", false, 0], ...],
//      "declarations": [[["global", "", "hero", "game.c", "/src", 9],
//                        ["member", "hero_t", "hp", "game.h", "/src", 4]], ...]}
//
// If the game cannot be read, it says why and exits with 125.
#include "../state/reader.h"
#include "../support.h"
#include "buffer.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_LEAVES = 150000 // the harness takes a few seconds to compare that many. Chosen by judgement
};

typedef struct {
    dt_buffer_t leaves, declarations; // the entries of each list, after its opening bracket
    int count;                        // of the leaves
    GHashTable *places;               // of the values that have been met
    GHashTable *indices;              // an entry of `declarations` -> its index
} output_t;

static void put_text(dt_buffer_t *out, const char *text) {
    dt_put_comma(out);
    dt_put_string(out, text ? text : "");
}

static void put_number(dt_buffer_t *out, uint64_t number) {
    dt_put_comma(out);
    dt_put_uint(out, number);
}

static void open_list(dt_buffer_t *out) {
    dt_put_comma(out);
    dt_put(out, "[");
}

static void put_hex(dt_buffer_t *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    dt_put(out, ",\"");
    for (size_t i = 0; bytes && i < size; i++)
        dt_put_bytes(out, (char[]){digits[bytes[i] / 16], digits[bytes[i] % 16]}, 2);
    dt_put(out, "\"");
}

static const char *text_of(dt_buffer_t *buffer) {
    const char *text = dt_buffer_text(buffer);
    if (!text)
        give_up("out of memory");
    return text;
}

// The elements of an array all have the same declarations, which are printed only once.
static uint64_t index_of_declarations(output_t *output, const leaf_t *leaf) {
    static const char *const sorts[] = {[DECLARED_MEMBER] = "member",
                                        [DECLARED_GLOBAL] = "global",
                                        [DECLARED_STATIC] = "static",
                                        [DECLARED_LOCAL] = "local"};
    dt_buffer_t entry = {0};
    open_list(&entry);
    for (unsigned i = 0; i < leaf->declaration_count; i++) {
        const declaration_t *each = &leaf->declarations[i];
        open_list(&entry);
        put_text(&entry, sorts[each->as]);
        put_text(&entry, each->owner);
        put_text(&entry, each->name);
        put_text(&entry, each->file);
        put_text(&entry, each->folder);
        put_number(&entry, (uint64_t)each->line);
        dt_put(&entry, "]");
    }
    dt_put(&entry, "]");

    const guint *known = g_hash_table_lookup(output->indices, text_of(&entry));
    guint index = known ? *known : g_hash_table_size(output->indices);
    if (!known) {
        g_hash_table_insert(output->indices, g_strdup(text_of(&entry)),
                            g_memdup2(&index, sizeof index));
        dt_put_comma(&output->declarations);
        dt_put_buffer(&output->declarations, &entry);
    }
    dt_buffer_free(&entry);
    return index;
}

static bool is_whole_variable(const leaf_t *leaf) {
    return leaf->declaration_count == 1 && g_str_equal(leaf->declarations->name, leaf->path);
}

// Several variables may lead to one value. The first path to it names it, and decides whether it is
// ignored. Of the ignored values, only whole variables are printed: a count of frames rightly
// differs, but the mistake may be that the rules read it.
static void put_leaf(void *user, const leaf_t *leaf) {
    output_t *output = user;
    uint64_t place = 8 * leaf->address + leaf->first_bit;
    if (output->count >= MAX_LEAVES ||
        (leaf->address && !g_hash_table_add(output->places, g_memdup2(&place, sizeof place))) ||
        (leaf->is_ignored && !is_whole_variable(leaf)))
        return;
    output->count++;
    dt_buffer_t *out = &output->leaves;
    open_list(out);
    put_text(out, leaf->path);
    put_number(out, leaf->address);
    put_number(out, leaf->size);
    put_hex(out, leaf->bytes, leaf->size);
    put_text(out, leaf->text);
    dt_put(out, leaf->is_ignored ? ",true" : ",false");
    put_number(out, index_of_declarations(output, leaf));
    dt_put(out, "]");
}

static void put_leaves(output_t *output, const reader_ops_t *ops, const state_desc_t *desc,
                       pid_t pid) {
    dt_error_t error;
    void *reader = ops->open(desc, pid, &error);
    if (!reader)
        give_up("%s", error.message);
    ops->locate(reader, pid, put_leaf, output);
    ops->close(reader);
}

// `text` holds the pc and then the other registers, with commas between them.
static const debugger_t *parse_debugger(const char *text) {
    static uint64_t registers[32];
    static debugger_t debugger = {.memory = STDIN_FILENO, .registers = registers};
    g_auto(GStrv) numbers = g_strsplit(text, ",", 1 + COUNT_OF(registers));
    debugger.pc = parse_number(numbers[0] ? numbers[0] : "", "pc");
    for (char **number = numbers + 1; *number; number++)
        registers[debugger.register_count++] = parse_number(*number, "register");
    return &debugger;
}

int main(int argc, char **argv) {
    static state_desc_t desc;
    static const char *reader_name = "auto";
    static const char *registers;
    const GOptionEntry entries[] = {
        {"reader", 0, 0, G_OPTION_ARG_FILENAME, &reader_name, "As for the host", "NAME"},
        {"field", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &desc.fields, "As for the host", "NAME"},
        {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &desc.ignore, "As for the host", "PATH"},
        {"array", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &desc.arrays, "As for the host", "P[N]"},
        {"clock", 0, 0, G_OPTION_ARG_FILENAME, &desc.clock, "As for the host", "NAME"},
        {"registers", 0, 0, G_OPTION_ARG_FILENAME, &registers,
         "From a debugger, in DWARF's order. Standard input must be /proc/PID/mem", "PC,R0,R1..."},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("PID");
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error) || argc != 2)
        give_up("%s; see --help", error ? error->message : "name one process");
    pid_t pid = (pid_t)parse_number(argv[1], "process id");
    desc.debugger = registers ? parse_debugger(registers) : NULL;
    const reader_ops_t *reader = reader_named(reader_name);
    if (!reader || !reader->locate)
        give_up("no state reader called '%s' can locate values", reader_name);

    static output_t output;
    output.places = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    output.indices = g_hash_table_new(g_str_hash, g_str_equal);
    open_list(&output.leaves);
    open_list(&output.declarations);
    if (desc.fields)
        put_leaves(&output, reader, &desc, pid);
    desc.everything = true;
    put_leaves(&output, reader, &desc, pid);
    printf("{\"leaves\":%s],\"declarations\":%s]}\n", text_of(&output.leaves),
           text_of(&output.declarations));
    return 0;
}
