#include "memory.h"

#include <glib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

// A system call costs about as much as copying a page, and neighbours are mostly read together.
enum {
    PAGE = 4096,
    CACHED_PAGES = 512
};

typedef struct {
    uint64_t start, look;
    bool is_mapped;
} page_t;

struct memory {
    const debugger_t *debugger;
    pid_t pid;
    uint64_t look, exposed_in; // counts of looks
    exposed_t exposed;
    page_t pages[CACHED_PAGES];
    uint8_t bytes[CACHED_PAGES][PAGE];
};

memory_t *memory_new(const debugger_t *debugger) {
    memory_t *memory = g_new0(memory_t, 1);
    memory->debugger = debugger;
    return memory;
}

void memory_destroy(memory_t *memory) {
    g_free(memory);
}

void memory_look_at(memory_t *memory, pid_t pid) {
    memory->pid = pid;
    memory->look++;
}

// With Yama, only a process's ancestors may read it. So a debugger's file is used if there is one.
static bool fetch(const memory_t *memory, uint64_t address, void *bytes, size_t size) {
    if (memory->debugger)
        return pread(memory->debugger->memory, bytes, size, (off_t)address) == (ssize_t)size;
    struct iovec here = {bytes, size};
    struct iovec there = {(void *)address, size}; // NOLINT(performance-no-int-to-ptr)
    return process_vm_readv(memory->pid, &here, 1, &there, 1, 0) == (ssize_t)size;
}

bool memory_read(memory_t *memory, uint64_t address, void *bytes, size_t size) {
    if (size > PAGE - address % PAGE)
        return fetch(memory, address, bytes, size);
    uint64_t start = address - address % PAGE;
    size_t slot = (start / PAGE + (start >> 32)) % CACHED_PAGES;
    page_t *page = &memory->pages[slot];
    if (page->look != memory->look || page->start != start)
        *page = (page_t){start, memory->look, fetch(memory, start, memory->bytes[slot], PAGE)};
    if (page->is_mapped)
        memcpy(bytes, &memory->bytes[slot][address - start], size);
    return page->is_mapped;
}

const exposed_t *memory_exposed(memory_t *memory) {
    exposed_t *exposed = &memory->exposed;
    if (memory->exposed_in != memory->look &&
        (!fetch(memory, EXPOSED_ADDRESS, exposed, sizeof *exposed) ||
         exposed->magic != EXPOSED_MAGIC))
        *exposed = (exposed_t){0};
    memory->exposed_in = memory->look;
    return exposed;
}

block_t memory_block_at(memory_t *memory, uint64_t address) {
    uint64_t regions = memory_exposed(memory)->regions;
    uint64_t notes = 0;
    block_note_t note = 0;
    if (regions && !(address >> ADDRESS_BITS) && address % BLOCK_ALIGNMENT == 0)
        memory_read(memory, regions + (address >> REGION_BITS) * sizeof notes, &notes,
                    sizeof notes);
    if (notes)
        memory_read(memory, notes + address / BLOCK_ALIGNMENT % NOTES_A_REGION * sizeof note, &note,
                    sizeof note);
    if (note == BLOCK_FREED)
        return (block_t){.status = BLOCK_GONE};
    return note ? (block_t){BLOCK_LIVE, note - 1} : (block_t){.status = BLOCK_UNKNOWN};
}
