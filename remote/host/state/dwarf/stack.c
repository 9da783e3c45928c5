// Finds the local variables on the main thread's stack, since many games keep their state in
// `main`. libdw unwinds the stack, and the debug info says where in its frame each local lies.
#include "program.h"

#include <dwarf.h>

enum {
    REGISTER_COUNT = 32, // DWARF's operations name no more, and no processor of ours needs more
    X86_64_RBX = 3,
    MAX_FRAMES = 512 // only ends the walk of a corrupt stack: a waiting game has far fewer
};

typedef struct {
    Dwarf_Addr pc;
    Dwarf_Word registers[REGISTER_COUNT]; // by DWARF's numbers; 0 if the value is lost
} frame_t;

// ---- Unwinding ---------------------------------------------------------------------------------

static pid_t next_thread(Dwfl *dwfl, void *program, void **thread) {
    (void)dwfl;
    bool is_first = !*thread;
    *thread = program;
    return is_first ? ((program_t *)program)->pid : 0;
}

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *program) {
    (void)dwfl;
    return read_pointer(program, ((program_t *)program)->pid, address, word);
}

static bool set_registers(Dwfl_Thread *thread, void *program) {
    const debugger_t *debugger = ((program_t *)program)->debugger;
    dwfl_thread_state_register_pc(thread, debugger->pc);
    return dwfl_thread_state_registers(thread, 0, debugger->register_count, debugger->registers);
}

// Without a debugger, libdw traces the process for a moment to get its registers.
static void attach(program_t *program) {
    static const Dwfl_Thread_Callbacks from_debugger = {.next_thread = next_thread,
                                                        .memory_read = read_word,
                                                        .set_initial_registers = set_registers};
    if (dwfl_pid(program->dwfl) >= 0)
        return;
    if (program->debugger)
        dwfl_attach_state(program->dwfl, NULL, program->pid, &from_debugger, program);
    else
        dwfl_linux_proc_attach(program->dwfl, program->pid, false);
}

static int note_frame(Dwfl_Frame *unwound, void *frames) {
    frame_t frame = {0};
    bool is_innermost;
    if (!dwfl_frame_pc(unwound, &frame.pc, &is_innermost))
        return DWARF_CB_ABORT;
    frame.pc -= !is_innermost; // from the return address back into the call
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        dwfl_frame_reg(unwound, i, &frame.registers[i]);
#ifdef __x86_64__
    // A function that does not save rbx leaves it alone, but libdw 0.188 takes it for lost.
    const GArray *inner = frames;
    if (inner->len && dwfl_frame_reg(unwound, X86_64_RBX, &frame.registers[X86_64_RBX]) != 0)
        frame.registers[X86_64_RBX] =
            g_array_index(inner, frame_t, inner->len - 1).registers[X86_64_RBX];
#endif
    return g_array_append_val(frames, frame)->len < MAX_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

// ---- The locals of one frame -------------------------------------------------------------------

typedef struct {
    const program_t *program;
    const frame_t *frame;
    Dwarf_Addr pc;          // as the debug info counts addresses
    uint64_t frame_address; // DWARF's CFA: the stack pointer just before the call
    GArray *locals;
} search_t;

static unsigned stack_pointer_of(GElf_Half machine) {
    if (machine == EM_386)
        return 4;
    return machine == EM_AARCH64 ? 31 : 7;
}

// Where a value is. `number` is 0 if that is not known.
typedef struct {
    uint64_t number;
    bool is_address; // otherwise `number` is the value itself, as for one in a register
} location_t;

static bool names_register(const Dwarf_Op *op, unsigned first) {
    return op->atom >= first && op->atom < first + REGISTER_COUNT;
}

// DWARF gives a location as a small program. This knows what compilers write for a whole variable,
// even in a realigned frame or under a sanitizer: a register or the frame, offsets and pointers.
static location_t location_of(const search_t *search, Dwarf_Die *die, unsigned attribute,
                              uint64_t frame_base) {
    Dwarf_Attribute described;
    Dwarf_Op *ops;
    size_t count;
    if (!dwarf_attr(die, attribute, &described) ||
        dwarf_getlocation_addr(&described, search->pc, &ops, &count, 1) != 1)
        return (location_t){0};
    const Dwarf_Word *registers = search->frame->registers;
    location_t at = {.is_address = true};
    for (const Dwarf_Op *op = ops; op < ops + count; op++) {
        uint64_t offset = 0;
        if (names_register(op, DW_OP_reg0)) {
            at = (location_t){.number = registers[op->atom - DW_OP_reg0]};
        } else if (names_register(op, DW_OP_breg0)) {
            at.number = registers[op->atom - DW_OP_breg0];
            offset = op->number;
        } else if (op->atom == DW_OP_fbreg) {
            at.number = frame_base;
            offset = op->number;
        } else if (op->atom == DW_OP_call_frame_cfa) {
            at.number = search->frame_address;
        } else if (op->atom == DW_OP_plus_uconst) {
            offset = op->number;
        } else if (op->atom == DW_OP_stack_value) {
            at.is_address = false;
        } else if (op->atom != DW_OP_deref ||
                   !read_pointer(search->program, search->program->pid, at.number, &at.number)) {
            return (location_t){0};
        }
        if (!at.number)
            break;
        at.number += offset;
    }
    return at;
}

static void note_local(const search_t *search, Dwarf_Die *die, const char *function,
                       uint64_t frame_base) {
    location_t at = location_of(search, die, DW_AT_location, frame_base);
    variable_t local = {.name = g_strconcat(function, "::", dwarf_diename(die), NULL),
                        .die = *die,
                        .as = DECLARED_LOCAL,
                        .address = at.is_address ? at.number : 0,
                        .held_value = at.is_address ? 0 : at.number};
    g_array_append_val(search->locals, local);
}

// An inlined function has a name of its own, but lives in the frame of its caller.
static void search_scope(const search_t *search, Dwarf_Die *scope, const char *function,
                         uint64_t frame_base) {
    Dwarf_Die die;
    for (bool more = first_child(scope, &die); more; more = next_sibling(&die)) {
        int tag = dwarf_tag(&die);
        const char *name = dwarf_diename(&die);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            if (function && name)
                note_local(search, &die, function, frame_base);
        } else if (tag == DW_TAG_namespace) {
            search_scope(search, &die, NULL, 0);
        } else if (dwarf_haspc(&die, search->pc) > 0) {
            uint64_t base = frame_base;
            if (tag == DW_TAG_subprogram)
                base = location_of(search, &die, DW_AT_frame_base, 0).number;
            search_scope(search, &die, name ? name : function, base);
        }
    }
}

// Some compilers write no table of the units' addresses, so each unit is asked.
static void search_frame(program_t *program, const frame_t *frame, const frame_t *caller,
                         GArray *locals) {
    Dwfl_Module *module = dwfl_addrmodule(program->dwfl, frame->pc);
    if (!module || !is_own_module(program, module))
        return;
    search_t search = {.program = program,
                       .frame = frame,
                       .frame_address = caller->registers[stack_pointer_of(program->machine)],
                       .locals = locals};
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
        search.pc = frame->pc - bias;
        Dwarf_Die contents = contents_of(unit);
        if (dwarf_haspc(unit, search.pc) > 0 && is_own_unit(&contents))
            search_scope(&search, &contents, NULL, 0);
    }
}

GArray *program_locals(program_t *program, dt_error_t *error) {
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(frame_t));
    attach(program);
    dwfl_getthread_frames(program->dwfl, program->pid, note_frame, stack);
    if (!stack->len) {
        dt_fail(error, "cannot read the game's stack to find its locals: %s", dwfl_errmsg(-1));
        return NULL;
    }
    GArray *locals = g_array_new(false, false, sizeof(variable_t));
    g_array_set_clear_func(locals, clear_variable);
    for (guint i = stack->len - 1; i > 0; i--) {
        const frame_t *caller = &g_array_index(stack, frame_t, i);
        search_frame(program, caller - 1, caller, locals);
    }
    return locals;
}
