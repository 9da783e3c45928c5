#include "processor.h"

#include "../base/macros.h"
#include "../base/x86.h"
#include "../state/seed.h"
#include "../vary/entropy.h"
#include "clocks.h"

#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __x86_64__

enum {
    ESCAPE = 0x0F, // begins each of these opcodes
    OPCODE_BYTES = 3,
    CYCLES_PER_NANOSECOND = 3, // a processor of 3 GHz
    CARRY_FLAG = 0x001,
    ARITHMETIC_FLAGS = 0x8D5
};

typedef enum {
    OTHER,
    RDTSC,
    RDTSCP,
    RDRAND // or rdseed
} kind_t;

static bool has_traps;

static kind_t kind_of(const uint8_t *opcode) {
    if (opcode[1] == 0x31)
        return RDTSC;
    if (opcode[1] == 0x01 && opcode[2] == 0xF9)
        return RDTSCP;
    return opcode[1] == 0xC7 && opcode[2] >= 0xF0 ? RDRAND : OTHER;
}

// ---- Finding them ------------------------------------------------------------------------------

// The segment PT_GNU_EH_FRAME, as every linker writes it. Its offsets count from its own start.
typedef struct {
    uint8_t version_and_encodings[4];
    int32_t frames;
    uint32_t count;
    struct {
        int32_t start, description;
    } functions[]; // sorted
} unwind_index_t;

typedef struct {
    uint8_t *start, *end;
} code_t;

// Empty if no function holds the address.
static code_t function_at(const unwind_index_t *index, const uint8_t *address) {
    uint8_t *base = (uint8_t *)index;
    size_t low = 0;
    for (size_t high = index->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (base + index->functions[middle].start <= address)
            low = middle;
        else
            high = middle;
    }
    uint32_t fields[4]; // the description's length, its parent, and the function's start and size
    memcpy(fields, base + index->functions[low].description, sizeof fields);
    uint8_t *start = base + index->functions[low].start;
    bool holds = address >= start && address < start + fields[3];
    return holds ? (code_t){start, start + fields[3]} : (code_t){0};
}

// Data in the midst of code would lead the walk astray, and rarely to the function's very end.
static bool is_walkable(code_t function) {
    size_t length = 1;
    for (uint8_t *at = function.start; length && at < function.end; at += length)
        length = decode_instruction(at, (size_t)(function.end - at)).length;
    return length > 0;
}

static void set_trap(uint8_t *opcode) {
    size_t page_size = (size_t)getpagesize();
    uint8_t *page = opcode - (uintptr_t)opcode % page_size;
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE | PROT_EXEC) < 0)
        return;
    *opcode = X86_TRAP;
    has_traps = true;
    mprotect(page, page_size, PROT_READ | PROT_EXEC);
}

static void trap_in_function(code_t function) {
    for (uint8_t *at = function.start; at < function.end;) {
        instruction_t instruction = decode_instruction(at, (size_t)(function.end - at));
        uint8_t *opcode = at + instruction.prefixes;
        // With the prefix F3, the opcode of rdseed is that of rdpid.
        if (*opcode == ESCAPE && kind_of(opcode) != OTHER && *at != 0xF3)
            set_trap(opcode);
        at += instruction.length;
    }
}

static void trap_in_segment(const unwind_index_t *index, code_t segment) {
    uint8_t *last = segment.end - OPCODE_BYTES;
    for (uint8_t *at = segment.start; at <= last; at++) {
        at = memchr(at, ESCAPE, (size_t)(last + 1 - at));
        if (!at)
            return;
        code_t function = kind_of(at) == OTHER ? (code_t){0} : function_at(index, at);
        if (!function.start)
            continue;
        if (is_walkable(function))
            trap_in_function(function);
        at = function.end - 1;
    }
}

// The system's libraries and interpreters are large, and get their random numbers through calls.
static bool is_systems(const char *library) {
    static const char *const folders[] = {"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"};
    char program[sizeof "/usr/bin/"] = "";
    if (!*library && readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        return strcmp(program, "/usr/bin/") == 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (strncmp(library, folders[i], strlen(folders[i])) == 0)
            return !strstr(library, "/games/");
    return !strchr(library, '/'); // the kernel's own
}

static int trap_in_module(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    uint8_t *base = (uint8_t *)module->dlpi_addr; // NOLINT(performance-no-int-to-ptr)
    const unwind_index_t *index = NULL;
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME)
            index = (const unwind_index_t *)(base + module->dlpi_phdr[i].p_vaddr);
    if (!index || memcmp(index->version_and_encodings, "\x01\x1B\x03\x3B", 4) != 0 ||
        !index->count || is_systems(module->dlpi_name))
        return 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        uint8_t *start = base + header->p_vaddr;
        // A segment that is writable too has been packed, or writes its own code.
        if (header->p_type == PT_LOAD && header->p_flags == (PF_R | PF_X))
            trap_in_segment(index, (code_t){start, start + header->p_filesz});
    }
    return 0;
}

bool trap_instructions(void) {
    dl_iterate_phdr(trap_in_module, NULL);
    return has_traps;
}

// ---- Doing their work --------------------------------------------------------------------------

static void emulate_counter(greg_t *registers, kind_t kind) {
    static _Atomic uint64_t readings; // so that no two are the same, in any thread
    int64_t now = read_clock(CLOCK_MONOTONIC, NULL);
    uint64_t at_start = seeded_word(DRAW_START_TIME) >> 20;
    uint64_t cycles = at_start + (uint64_t)now * CYCLES_PER_NANOSECOND + readings++;
    registers[REG_RAX] = (uint32_t)cycles;
    registers[REG_RDX] = (greg_t)(cycles >> 32);
    if (kind == RDTSCP)
        registers[REG_RCX] = 0; // the number of the core
}

static void emulate_random(greg_t *registers, const uint8_t *start, const uint8_t *opcode) {
    static const int by_number[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                    REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15};
    int rex = opcode > start && (opcode[-1] & 0xF0) == 0x40 ? opcode[-1] : 0;
    greg_t *destination = &registers[by_number[(opcode[2] & 7) | (rex & 1) << 3]];
    size_t size = rex & 8 ? 8 : *start == 0x66 ? 2 : 4;
    if (size == 4)
        *destination = 0;
    fill_with_entropy(destination, size, start);
    registers[REG_EFL] = (registers[REG_EFL] & ~ARITHMETIC_FLAGS) | CARRY_FLAG; // success
}

bool emulate_trapped(void *context) {
    if (!has_traps)
        return false;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uint8_t *start = (uint8_t *)registers[REG_RIP]; // NOLINT(performance-no-int-to-ptr)
    const uint8_t *opcode = start + (*start == 0x66);
    opcode += (*opcode & 0xF0) == 0x40;
    kind_t kind = *opcode == X86_TRAP ? kind_of(opcode) : OTHER;
    if (kind == OTHER)
        return false;
    if (kind == RDRAND)
        emulate_random(registers, start, opcode);
    else
        emulate_counter(registers, kind);
    registers[REG_RIP] += opcode - start + (kind == RDTSC ? 2 : OPCODE_BYTES);
    return true;
}

#else

bool trap_instructions(void) {
    return false;
}

bool emulate_trapped(void *context) {
    (void)context;
    return false;
}

#endif
