// libdw unwinds the stack, from the registers that a debugger or the shim has given us. A game
// mostly waits at the same place, so the stack is unwound again only if it has changed.
#include "stack.h"

#include <dwarf.h>

enum {
    X86_64_RBX = 3,
    MAX_FRAMES = 512 // only ends the walk of a corrupt stack: a waiting game has far fewer
};

typedef struct {
    variable_t variable;
    Dwarf_Die function; // in whose frame it lives. An inlined function has none of its own
} local_t;

// A word of the stack that the unwinder has read.
typedef struct {
    uint64_t address, value;
    bool is_return_address;
} witness_t;

struct call_stack {
    GArray *frames; // frame_t, innermost first
    GArray *witnesses;
    exposed_t start;                               // the registers from which it was unwound
    GHashTable *scopes;                            // a pc -> a GArray of local_t
    bool has_been_tried;                           // without the shim, it is unwound only once
    bool are_calls_checked, are_registers_checked; // in this look
};

call_stack_t *stack_new(void) {
    call_stack_t *stack = g_new0(call_stack_t, 1);
    stack->frames = g_array_new(false, false, sizeof(frame_t));
    stack->witnesses = g_array_new(false, false, sizeof(witness_t));
    stack->scopes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return stack;
}

void stack_destroy(call_stack_t *stack) {
    g_hash_table_unref(stack->scopes);
    g_array_unref(stack->witnesses);
    g_array_unref(stack->frames);
    g_free(stack);
}

void stack_doubt(call_stack_t *stack) {
    stack->are_calls_checked = stack->are_registers_checked = false;
}

// ---- Unwinding ---------------------------------------------------------------------------------

static unsigned stack_pointer_of(GElf_Half machine) {
    if (machine == EM_386)
        return 4;
    return machine == EM_AARCH64 ? 31 : 7;
}

static pid_t next_thread(Dwfl *dwfl, void *program, void **thread) {
    (void)dwfl;
    bool is_first = !*thread;
    *thread = program;
    return is_first ? ((program_t *)program)->pid : 0;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *program) {
    (void)dwfl;
    bool is_read = read_pointer(program, address, word);
    witness_t witness = {.address = address, .value = *word};
    g_array_append_val(((program_t *)program)->stack->witnesses, witness);
    return is_read;
}

static bool set_registers(Dwfl_Thread *thread, void *context) {
    const program_t *program = context;
    const debugger_t *debugger = program->debugger;
    const exposed_t *start = &program->stack->start;
    dwfl_thread_state_register_pc(thread, debugger ? debugger->pc : start->pc);
    if (debugger)
        return dwfl_thread_state_registers(thread, 0, debugger->register_count,
                                           debugger->registers);
    return dwfl_thread_state_registers(thread, 0, EXPOSED_REGISTERS, start->registers);
}

// With neither a debugger nor the shim, libdw traces the process for a moment.
static void attach(program_t *program) {
    static const Dwfl_Thread_Callbacks ours = {.next_thread = next_thread,
                                               .memory_read = read_word,
                                               .set_initial_registers = set_registers};
    if (dwfl_pid(program->dwfl) >= 0)
        return;
    if (program->debugger || program->stack->start.pc)
        dwfl_attach_state(program->dwfl, NULL, program->pid, &ours, program);
    else
        dwfl_linux_proc_attach(program->dwfl, program->pid, false);
}

static int note_frame(Dwfl_Frame *unwound, void *context) {
    const program_t *program = context;
    call_stack_t *stack = program->stack;
    frame_t frame = {0};
    bool is_innermost;
    if (!dwfl_frame_pc(unwound, &frame.pc, &is_innermost))
        return DWARF_CB_ABORT;
    for (guint i = 0; i < stack->witnesses->len; i++) {
        witness_t *witness = &g_array_index(stack->witnesses, witness_t, i);
        witness->is_return_address |= witness->value == frame.pc;
    }
    frame.pc -= !is_innermost; // from the return address back into the call
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        frame.known |= (uint32_t)(dwfl_frame_reg(unwound, i, &frame.registers[i]) == 0) << i;
    if (stack->frames->len) {
        frame_t *inner = &g_array_index(stack->frames, frame_t, stack->frames->len - 1);
        inner->frame_address = frame.registers[stack_pointer_of(program->machine)];
        // A function that does not save rbx leaves it alone, but libdw 0.188 takes it for lost.
        if (program->machine == EM_X86_64 && !(frame.known >> X86_64_RBX & 1)) {
            frame.registers[X86_64_RBX] = inner->registers[X86_64_RBX];
            frame.known |= inner->known & 1U << X86_64_RBX;
        }
    }
    return g_array_append_val(stack->frames, frame)->len < MAX_FRAMES ? DWARF_CB_OK
                                                                      : DWARF_CB_ABORT;
}

static bool is_unchanged(const program_t *program, const exposed_t *now, bool with_registers) {
    const call_stack_t *stack = program->stack;
    unsigned sp = stack_pointer_of(program->machine);
    if (now->pc != stack->start.pc || now->registers[sp] != stack->start.registers[sp] ||
        (with_registers &&
         memcmp(now->registers, stack->start.registers, sizeof now->registers) != 0))
        return false;
    for (guint i = 0; i < stack->witnesses->len; i++) {
        const witness_t *witness = &g_array_index(stack->witnesses, witness_t, i);
        uint64_t value;
        if ((with_registers || witness->is_return_address) &&
            (!read_pointer(program, witness->address, &value) || value != witness->value))
            return false;
    }
    return true;
}

// Unless `with_registers`, only the calls are brought up to date, which is all that most need.
static void refresh(program_t *program, bool with_registers) {
    call_stack_t *stack = program->stack;
    if (with_registers ? stack->are_registers_checked : stack->are_calls_checked)
        return;
    stack->are_calls_checked = true;
    stack->are_registers_checked = with_registers;
    const exposed_t *now = memory_exposed(program->memory);
    if (stack->has_been_tried &&
        (!now->pc || program->debugger || is_unchanged(program, now, with_registers)))
        return;
    stack->has_been_tried = stack->are_registers_checked = true;
    stack->start = *now;
    g_array_set_size(stack->frames, 0);
    g_array_set_size(stack->witnesses, 0);
    attach(program);
    dwfl_getthread_frames(program->dwfl, program->pid, note_frame, program);
}

// ---- The locals of one frame -------------------------------------------------------------------

typedef struct {
    program_t *program;
    Dwarf_Addr bias;
    Dwarf_Addr pc;      // as the debug info counts addresses. It is 0 in a search by...
    const char *wanted; // ...a function's name
    GArray *locals;
} search_t;

static void note_local(const search_t *search, Dwarf_Die *die, const char *owner,
                       const Dwarf_Die *function) {
    uint64_t address;
    if (!owner || !dwarf_diename(die) || dwarf_hasattr(die, DW_AT_declaration) ||
        is_static(die, search->bias, &address) || is_foreign(die))
        return;
    g_autofree char *name = g_strconcat(owner, "::", dwarf_diename(die), NULL);
    local_t local = {{.name = g_string_chunk_insert_const(search->program->names, name),
                      .file = "",
                      .die = *die,
                      .as = DECLARED_LOCAL,
                      .bias = search->bias},
                     *function};
    g_array_append_val(search->locals, local);
}

static bool is_searched(const search_t *search, Dwarf_Die *scope) {
    if (search->pc)
        return dwarf_haspc(scope, search->pc) > 0;
    return dwarf_tag(scope) == DW_TAG_lexical_block ||
           (dwarf_tag(scope) == DW_TAG_subprogram &&
            g_strcmp0(dwarf_diename(scope), search->wanted) == 0);
}

static void search_scope(const search_t *search, Dwarf_Die *scope, const char *owner,
                         const Dwarf_Die *function) {
    Dwarf_Die die;
    for (bool more = first_child(scope, &die); more; more = next_sibling(&die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            note_local(search, &die, owner, function);
        } else if (tag == DW_TAG_namespace) {
            search_scope(search, &die, NULL, function);
        } else if (is_searched(search, &die)) {
            const char *name = dwarf_diename(&die);
            search_scope(search, &die, name ? name : owner,
                         tag == DW_TAG_subprogram ? &die : function);
        }
    }
}

// Some compilers write no table of the units' addresses, so each unit is asked.
static void search_module(search_t search, Dwfl_Module *module, uint64_t pc) {
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &search.bias));) {
        search.pc = pc ? pc - search.bias : 0;
        if (pc && dwarf_haspc(unit, search.pc) <= 0)
            continue;
        Dwarf_Die contents = contents_of(unit);
        if (is_own_unit(&contents))
            search_scope(&search, &contents, NULL, &contents);
    }
}

static GArray *locals_of(program_t *program, const frame_t *frame) {
    gpointer key = GSIZE_TO_POINTER(frame->pc); // NOLINT(performance-no-int-to-ptr)
    GArray *locals = g_hash_table_lookup(program->stack->scopes, key);
    if (!locals) {
        locals = g_array_new(false, false, sizeof(local_t));
        g_hash_table_insert(program->stack->scopes, key, locals);
        Dwfl_Module *module = dwfl_addrmodule(program->dwfl, frame->pc);
        if (module && is_own_module(program, module))
            search_module((search_t){.program = program, .locals = locals}, module, frame->pc);
    }
    return locals;
}

// ---- Those of all frames -----------------------------------------------------------------------

GArray *stack_locals(program_t *program) {
    GArray *all = g_array_new(false, false, sizeof(variable_t));
    GArray *frames = program->stack->frames;
    refresh(program, false);
    for (guint i = frames->len; i-- > 0;) {
        GArray *locals = locals_of(program, &g_array_index(frames, frame_t, i));
        for (guint n = 0; n < locals->len; n++)
            g_array_append_val(all, g_array_index(locals, local_t, n).variable);
    }
    return all;
}

static local_t *local_named(GArray *locals, const char *name) {
    for (guint i = 0; i < locals->len; i++)
        if (strcmp(g_array_index(locals, local_t, i).variable.name, name) == 0)
            return &g_array_index(locals, local_t, i);
    return NULL;
}

// The outermost call of its function counts.
static local_t *running_local(program_t *program, const char *name, frame_t *frame) {
    GArray *frames = program->stack->frames;
    local_t *local = NULL;
    for (guint i = frames->len; !local && i-- > 0;) {
        local = local_named(locals_of(program, &g_array_index(frames, frame_t, i)), name);
        if (local)
            *frame = g_array_index(frames, frame_t, i);
    }
    return local;
}

bool stack_find(program_t *program, const char *name, variable_t *found) {
    frame_t frame;
    refresh(program, false);
    const local_t *local = running_local(program, name, &frame);
    g_autofree char *function = g_strndup(name, (size_t)(g_strrstr(name, "::") - name));
    g_autoptr(GArray) locals = g_array_new(false, false, sizeof(local_t));
    g_autoptr(GPtrArray) modules = own_modules(program);
    for (guint i = 0; !local && i < modules->len; i++) {
        search_t search = {.program = program, .wanted = function, .locals = locals};
        search_module(search, modules->pdata[i], 0);
        local = local_named(locals, name);
    }
    if (local)
        *found = local->variable;
    return local;
}

static void locate_local(program_t *program, const char *name, location_t *location) {
    frame_t frame;
    local_t *local = running_local(program, name, &frame);
    location->count = 0;
    location->uses_registers = false;
    if (!local)
        return;
    Dwarf_Addr bias = local->variable.bias;
    locate_in(program, &local->function, DW_AT_frame_base, bias, &frame, location);
    frame.base = location->count && location->pieces->kind ? location->pieces->number : 0;
    locate_in(program, &local->variable.die, DW_AT_location, bias, &frame, location);
}

void locate_variable(program_t *program, const variable_t *variable, location_t *location) {
    Dwarf_Die die = variable->die;
    if (variable->address) {
        location->pieces[0] = (piece_t){PIECE_IN_MEMORY, variable->address, SIZE_MAX};
        location->count = 1;
    } else if (variable->as != DECLARED_LOCAL) {
        locate_in(program, &die, DW_AT_location, variable->bias, NULL, location);
    } else {
        refresh(program, false);
        locate_local(program, variable->name, location);
        if (location->uses_registers && !program->stack->are_registers_checked) {
            refresh(program, true);
            locate_local(program, variable->name, location);
        }
    }
}
