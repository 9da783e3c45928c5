#include "disassembly.h"

#include "../../shim/base/x86.h"
#include "../support.h"

#include <capstone/capstone.h>
#include <string.h>

typedef struct {
    const binary_t *binary;
    listing_t *listings;
    variables_t *variables;
    csh capstone;
    cs_insn *instruction;
} walk_t;

static void mark(const walk_t *walk, uint64_t address, mark_t what) {
    int index = function_at(walk->binary, address);
    if (index < 0)
        return;
    uint64_t start = g_array_index(walk->binary->functions, function_t, index).range.start;
    walk->listings[index].marks[address - start] |= what;
}

// ---- Operands ----------------------------------------------------------------------------------

// The size of the float or double that the instruction reads or writes, or else 0. It goes by the
// name, since Capstone 4 gives 16 bytes for the operand of some, such as comiss.
static int size_of_real(const char *name, int size) {
    if (*name == 'f') // of the x87 unit, where "fi" begins those for integers
        return name[1] != 'i' && (size == sizeof(float) || size == sizeof(double)) ? size : 0;
    name += *name == 'v';
    if (*name == 'p' || g_str_has_prefix(name, "cvtsi")) // these read integers
        return 0;
    if (strstr(name, "ss2") || strstr(name, "sd2")) // a conversion names its source first
        return strstr(name, "ss2") ? sizeof(float) : sizeof(double);
    if (g_str_has_suffix(name, "ss"))
        return sizeof(float);
    return g_str_has_suffix(name, "sd") ? sizeof(double) : 0;
}

static void note_memory_operand(const walk_t *walk, const cs_x86_op *operand) {
    const cs_insn *instruction = walk->instruction;
    const x86_op_mem *memory = &operand->mem;
    bool is_relative = memory->base == X86_REG_RIP;
    if (memory->segment == X86_REG_FS || !(is_relative || walk->binary->is_fixed))
        return;
    uint64_t address = (uint64_t)memory->disp;
    if (is_relative)
        address += instruction->address + instruction->size;
    bool is_direct = is_relative || (!memory->base && !memory->index);
    bool is_access = instruction->id != X86_INS_LEA;
    mark(walk, address, MARK_DATA);
    if (is_direct && is_access) {
        int real = size_of_real(instruction->mnemonic, operand->size);
        variables_note(walk->variables, address, real ? real : operand->size, real > 0);
    }
}

static void note_operands(const walk_t *walk) {
    const cs_x86 *details = &walk->instruction->detail->x86;
    bool may_load_address = walk->binary->is_fixed && walk->instruction->id == X86_INS_MOV;
    for (int i = 0; i < details->op_count; i++) {
        const cs_x86_op *operand = &details->operands[i];
        if (operand->type == X86_OP_MEM)
            note_memory_operand(walk, operand);
        else if (operand->type == X86_OP_IMM && may_load_address)
            mark(walk, (uint64_t)operand->imm, MARK_DATA);
    }
}

// ---- Control flow ------------------------------------------------------------------------------

// Returns whether the next instruction can be reached only by a jump.
static bool note_flow(const walk_t *walk, listing_t *listing) {
    const cs_insn *instruction = walk->instruction;
    if (!cs_insn_group(walk->capstone, instruction, CS_GRP_JUMP))
        return instruction->id == X86_INS_RET || instruction->id == X86_INS_UD2;
    const cs_x86_op *target = &instruction->detail->x86.operands[0];
    if (target->type == X86_OP_IMM)
        mark(walk, (uint64_t)target->imm, MARK_TARGET);
    else
        listing->has_computed_jump = true;
    if (instruction->id != X86_INS_JMP)
        mark(walk, instruction->address + instruction->size, MARK_TARGET);
    return instruction->id == X86_INS_JMP;
}

static void walk_function(const walk_t *walk, const function_t *function, listing_t *listing) {
    size_t size = function->range.end - function->range.start;
    bool is_after_end = false;
    for (size_t at = 0, length = 0; at < size; at += length) {
        const uint8_t *code = function->code + at;
        size_t room = size - at;
        uint64_t address = function->range.start + at;
        // The shim's decoder knows the length of instructions that are too new for Capstone.
        length = decode_instruction(code, room).length;
        bool is_known = cs_disasm_iter(walk->capstone, &code, &room, &address, walk->instruction);
        if (!length || (is_known && walk->instruction->size != length)) {
            listing->is_irregular = true;
            return;
        }
        listing->marks[at] |= MARK_INSTRUCTION;
        unsigned id = is_known ? walk->instruction->id : X86_INS_INVALID;
        if (id == X86_INS_NOP || id == X86_INS_INT3) // padding
            continue;
        if (is_after_end)
            listing->marks[at] |= MARK_AFTER_END;
        is_after_end = is_known && note_flow(walk, listing);
        if (is_known)
            note_operands(walk);
    }
}

// The first byte is not looked at, since a pointer to the function takes that address as a value.
static bool has_contradiction(const listing_t *listing, size_t size) {
    for (size_t at = 1; at < size; at++) {
        int marks = listing->marks[at];
        if ((marks & MARK_DATA) || ((marks & MARK_TARGET) && !(marks & MARK_INSTRUCTION)))
            return true;
    }
    return false;
}

listing_t *disassemble(const binary_t *binary, variables_t *variables) {
    const function_t *functions = (function_t *)binary->functions->data;
    guint count = binary->functions->len;
    walk_t walk = {.binary = binary, .listings = g_new0(listing_t, count), .variables = variables};
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &walk.capstone) != CS_ERR_OK)
        give_up("this build of Capstone cannot disassemble x86-64");
    cs_option(walk.capstone, CS_OPT_DETAIL, CS_OPT_ON);
    walk.instruction = cs_malloc(walk.capstone);

    // Each loop needs the one before it to have finished, since functions jump into each other.
    for (guint i = 0; i < count; i++)
        walk.listings[i].marks = allocate(functions[i].range.end - functions[i].range.start);
    for (guint i = 0; i < count; i++)
        walk_function(&walk, &functions[i], &walk.listings[i]);
    for (guint i = 0; i < count; i++)
        if (has_contradiction(&walk.listings[i], functions[i].range.end - functions[i].range.start))
            walk.listings[i].is_irregular = true;

    cs_free(walk.instruction, 1);
    cs_close(&walk.capstone);
    return walk.listings;
}
