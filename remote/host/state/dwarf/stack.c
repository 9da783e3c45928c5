// Finds a local variable on the main thread's stack, for a game that keeps its state in `main`.
#include "program.h"

#include <dwarf.h>

// DWARF's numbers for the registers.
enum {
#ifdef __aarch64__
    FRAME_POINTER = 29,
    STACK_POINTER = 31,
#else
    FRAME_POINTER = 6,
    STACK_POINTER = 7,
#endif
    MAX_FRAMES = 512 // only ends the walk of a corrupt stack: a waiting game has far fewer
};

typedef struct {
    Dwarf_Addr pc;
    Dwarf_Word frame_pointer, stack_pointer;
} frame_t;

typedef struct {
    const char *function, *name;
    Dwarf_Addr pc;
    Dwarf_Die owner, variable; // the owner has the frame; the function may be inlined in it
} search_t;

static int note_frame(Dwfl_Frame *unwound, void *frames) {
    frame_t frame = {0};
    bool is_innermost;
    if (!dwfl_frame_pc(unwound, &frame.pc, &is_innermost))
        return DWARF_CB_ABORT;
    frame.pc -= !is_innermost; // from the return address back into the call
    dwfl_frame_reg(unwound, FRAME_POINTER, &frame.frame_pointer);
    dwfl_frame_reg(unwound, STACK_POINTER, &frame.stack_pointer);
    return g_array_append_val(frames, frame)->len < MAX_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static bool search_scope(search_t *search, Dwarf_Die *scope, bool in_function) {
    Dwarf_Die die;
    for (bool more = first_child(scope, &die); more; more = next_sibling(&die)) {
        int tag = dwarf_tag(&die);
        const char *name = dwarf_diename(&die);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
            search->variable = die;
            if (in_function && g_strcmp0(name, search->name) == 0)
                return true;
        } else if (tag == DW_TAG_namespace || dwarf_haspc(&die, search->pc) > 0) {
            if (tag == DW_TAG_subprogram)
                search->owner = die;
            bool inside = name ? strcmp(name, search->function) == 0 : in_function;
            if (search_scope(search, &die, inside))
                return true;
        }
    }
    return false;
}

// The location of an attribute at `pc`, if it is a single operation.
static const Dwarf_Op *simple_location(Dwarf_Die *die, unsigned attribute, Dwarf_Addr pc) {
    Dwarf_Attribute location;
    Dwarf_Op *ops;
    size_t count;
    bool found = dwarf_attr(die, attribute, &location) &&
                 dwarf_getlocation_addr(&location, pc, &ops, &count, 1) == 1;
    return found && count == 1 ? ops : NULL;
}

// 0 if the variable is not in the frame's memory.
static uint64_t address_in(search_t *search, const frame_t *frame, const frame_t *caller) {
    const Dwarf_Op *place = simple_location(&search->variable, DW_AT_location, search->pc);
    const Dwarf_Op *base = simple_location(&search->owner, DW_AT_frame_base, search->pc);
    if (!place || !base || place->atom != DW_OP_fbreg)
        return 0;
    switch (base->atom) {
    case DW_OP_call_frame_cfa:
        return caller->stack_pointer + place->number;
    case DW_OP_reg0 + FRAME_POINTER:
        return frame->frame_pointer + place->number;
    case DW_OP_reg0 + STACK_POINTER:
        return frame->stack_pointer + place->number;
    default:
        return 0;
    }
}

// Some compilers write no table of the units' addresses, so each unit is asked.
static bool search_frame(program_t *program, search_t *search, Dwarf_Addr pc) {
    Dwfl_Module *module = dwfl_addrmodule(program->dwfl, pc);
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; module && (unit = dwfl_module_nextcu(module, unit, &bias));) {
        search->pc = pc - bias;
        if (dwarf_haspc(unit, search->pc) > 0)
            return search_scope(search, unit, false);
    }
    return false;
}

bool program_find_local(program_t *program, const char *function, const char *name,
                        variable_t *found, dt_error_t *error) {
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(frame_t));
    if (dwfl_pid(program->dwfl) < 0)
        dwfl_linux_proc_attach(program->dwfl, program->pid, false);
    dwfl_getthread_frames(program->dwfl, program->pid, note_frame, stack);
    if (!stack->len)
        return dt_fail(error, "cannot read the game's stack to find '%s::%s': %s", function, name,
                       dwfl_errmsg(-1));
    search_t search = {.function = function, .name = name};
    // Outermost first: that frame lasts longest.
    for (guint i = stack->len - 1; i-- > 0;) {
        const frame_t *frame = &g_array_index(stack, frame_t, i);
        if (!search_frame(program, &search, frame->pc))
            continue;
        *found =
            (variable_t){.die = search.variable, .address = address_in(&search, frame, frame + 1)};
        return found->address ||
               dt_fail(error,
                       "the optimiser keeps '%s::%s' in no memory. Name the struct that it points "
                       "to, or build with -O0",
                       function, name);
    }
    return false;
}
