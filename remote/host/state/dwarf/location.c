#include "location.h"

#include <dwarf.h>

enum {
    MAX_OPERANDS = 8 // compilers need three
};

typedef struct {
    const program_t *program;
    Dwarf_Attribute attribute;
    Dwarf_Addr bias;
    const frame_t *frame;
    location_t *location;
    uint64_t operands[MAX_OPERANDS];
    unsigned depth;
    bool is_lost, is_value;
} machine_t;

static bool names_address(const Dwarf_Op *op) {
    return op->atom == DW_OP_addr || op->atom == DW_OP_addrx || op->atom == DW_OP_GNU_addr_index;
}

// The linker leaves 0 for what it has dropped.
static uint64_t address_of(Dwarf_Attribute *attribute, const Dwarf_Op *op, Dwarf_Addr bias) {
    Dwarf_Addr address = op->number;
    Dwarf_Attribute indexed;
    if (op->atom != DW_OP_addr && (dwarf_getlocation_attr(attribute, op, &indexed) != 0 ||
                                   dwarf_formaddr(&indexed, &address) != 0))
        return 0;
    return address ? address + bias : 0;
}

bool is_static(Dwarf_Die *variable, Dwarf_Addr bias, uint64_t *address) {
    Dwarf_Attribute attribute;
    Dwarf_Op *ops;
    size_t count;
    *address = 0;
    if (!dwarf_attr(variable, DW_AT_location, &attribute) ||
        dwarf_getlocation(&attribute, &ops, &count) != 0)
        return false;
    const Dwarf_Op *first = ops;
    while (first < ops + count && first->atom == DW_OP_piece)
        first++;
    if (first == ops + count || !names_address(first) || !address_of(&attribute, first, bias))
        return false;
    *address = count == 1 ? address_of(&attribute, first, bias) : 0;
    return count == 1 ||
           first[1].atom != DW_OP_stack_value; // that is a local, which holds an address
}

static void push(machine_t *machine, uint64_t number, bool is_known) {
    machine->is_lost |= !is_known || machine->depth == MAX_OPERANDS;
    if (machine->depth < MAX_OPERANDS)
        machine->operands[machine->depth++] = number;
}

static uint64_t pop(machine_t *machine) {
    machine->is_lost |= !machine->depth;
    return machine->depth ? machine->operands[--machine->depth] : 0;
}

static void push_register(machine_t *machine, uint64_t number, uint64_t offset) {
    const frame_t *frame = machine->frame;
    bool is_known = frame && number < REGISTER_COUNT && frame->known >> number & 1;
    machine->location->uses_registers = true;
    push(machine, is_known ? frame->registers[number] + offset : 0, is_known);
}

static void dereference(machine_t *machine, size_t size) {
    uint64_t value = 0;
    bool is_read = memory_read(machine->program->memory, pop(machine), &value, MIN(size, 8));
    push(machine, value, is_read);
}

static void end_piece(machine_t *machine, size_t size) {
    location_t *location = machine->location;
    piece_t piece = {machine->is_value ? PIECE_VALUE : PIECE_IN_MEMORY, pop(machine), size};
    piece.kind = machine->is_lost ? PIECE_LOST : piece.kind;
    if (location->count < MAX_PIECES)
        location->pieces[location->count++] = piece;
    machine->depth = 0;
    machine->is_lost = machine->is_value = false;
}

static void calculate(machine_t *machine, unsigned atom) {
    uint64_t b = pop(machine);
    uint64_t a = pop(machine);
    if (atom == DW_OP_plus || atom == DW_OP_minus)
        push(machine, atom == DW_OP_plus ? a + b : a - b, true);
    else
        push(machine, atom == DW_OP_mul ? a * b : a & b, true);
}

// It knows what compilers write for a variable, even in a realigned frame or under a sanitizer.
static void execute(machine_t *machine, const Dwarf_Op *op) {
    const frame_t *frame = machine->frame;
    unsigned atom = op->atom;
    if (names_address(op)) {
        uint64_t address = address_of(&machine->attribute, op, machine->bias);
        push(machine, address, address);
    } else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
        push(machine, atom - DW_OP_lit0, true);
    } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
        push(machine, op->number, true);
    } else if (atom >= DW_OP_reg0 && atom <= DW_OP_reg31) {
        push_register(machine, atom - DW_OP_reg0, 0);
        machine->is_value = true;
    } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
        push_register(machine, atom - DW_OP_breg0, op->number);
    } else if (atom == DW_OP_fbreg) {
        push(machine, frame ? frame->base + op->number : 0, frame && frame->base);
    } else if (atom == DW_OP_call_frame_cfa) {
        push(machine, frame ? frame->frame_address : 0, frame);
    } else if (atom == DW_OP_plus_uconst) {
        push(machine, pop(machine) + op->number, true);
    } else if (atom == DW_OP_plus || atom == DW_OP_minus || atom == DW_OP_mul ||
               atom == DW_OP_and) {
        calculate(machine, atom);
    } else if (atom == DW_OP_deref || atom == DW_OP_deref_size) {
        dereference(machine, atom == DW_OP_deref ? machine->program->pointer_size : op->number);
    } else if (atom == DW_OP_stack_value) {
        machine->is_value = true;
    } else if (atom == DW_OP_piece) {
        end_piece(machine, op->number);
    } else {
        machine->is_lost = true;
    }
}

void locate_in(const program_t *program, Dwarf_Die *die, unsigned attribute, Dwarf_Addr bias,
               const frame_t *frame, location_t *location) {
    machine_t machine = {.program = program, .bias = bias, .frame = frame, .location = location};
    Dwarf_Op *ops;
    size_t count;
    location->count = 0;
    location->uses_registers = false;
    if (!dwarf_attr(die, attribute, &machine.attribute) ||
        dwarf_getlocation_addr(&machine.attribute, frame ? frame->pc - bias : 0, &ops, &count, 1) !=
            1)
        return;
    for (size_t i = 0; i < count; i++)
        execute(&machine, &ops[i]);
    if (!location->count)
        end_piece(&machine, SIZE_MAX);
}

bool location_read(const program_t *program, const location_t *location, size_t offset, size_t size,
                   uint8_t *bytes) {
    bool has_any = false;
    memset(bytes, 0, size);
    for (const piece_t *piece = location->pieces;
         size && piece < location->pieces + location->count; piece++) {
        size_t skipped = MIN(offset, piece->size);
        size_t part = MIN(size, piece->size - skipped);
        if (part && piece->kind == PIECE_IN_MEMORY) {
            has_any |= memory_read(program->memory, piece->number + skipped, bytes, part);
        } else if (part && piece->kind == PIECE_VALUE && skipped + part <= sizeof piece->number) {
            memcpy(bytes, (const uint8_t *)&piece->number + skipped, part);
            has_any = true;
        }
        offset -= skipped;
        bytes += part;
        size -= part;
    }
    return has_any;
}

uint64_t location_address(const location_t *location, size_t offset, size_t size) {
    for (unsigned i = 0; i < location->count; i++) {
        const piece_t *piece = &location->pieces[i];
        if (offset < piece->size)
            return piece->kind == PIECE_IN_MEMORY && size <= piece->size - offset
                       ? piece->number + offset
                       : 0;
        offset -= piece->size;
    }
    return 0;
}
