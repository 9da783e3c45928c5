#include "breakpoints.h"

#include "../base/far_memory.h"
#include "../base/macros.h"
#include "../base/x86.h"
#include "../state/coverage_log.h"

#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __x86_64__

// The program or one of its libraries, as it is loaded in this process.
typedef struct {
    uintptr_t bias;
    const coverage_site_t *sites;
    uint32_t site_count, first_point;
    // For each site, the byte that its breakpoint replaced, XOR X86_TRAP. So it is 0 where we have
    // changed nothing. Of several sites at one address, the first holds the byte.
    uint8_t *changes;
} module_t;

static coverage_log_t coverage;
static module_t *modules;
static uint32_t module_count;
static uint32_t disarmed_until; // the length of the log when this process last caught up with it

static volatile uint8_t *code_of(const module_t *module, uint32_t site) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (uint8_t *)(module->bias + module->sites[site].address);
}

// Optimized code may start several lines at one address. Returns the first site after those.
static uint32_t next_address(const module_t *module, uint32_t site) {
    uint32_t address = module->sites[site].address;
    while (site < module->site_count && module->sites[site].address == address)
        site++;
    return site;
}

static bool are_reached(const module_t *module, uint32_t start, uint32_t end) {
    for (uint32_t site = start; site < end; site++)
        if (!coverage.reached[module->first_point + module->sites[site].point])
            return false;
    return true;
}

// ---- Arming ------------------------------------------------------------------------------------

// The code stays writable. To protect it after each hit would race with another thread's hit.
static bool make_writable(const module_t *module, const struct dl_phdr_info *loaded) {
    uintptr_t first = module->sites[0].address;
    uintptr_t last = module->sites[module->site_count - 1].address;
    int ends_found = 0;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        uintptr_t start = segment->p_vaddr;
        uintptr_t end = start + segment->p_memsz;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        ends_found += (first >= start && first < end) + (last >= start && last < end);
        start -= start % (uintptr_t)getpagesize();
        void *pages = (void *)(module->bias + start); // NOLINT(performance-no-int-to-ptr)
        if (mprotect(pages, end - start, PROT_READ | PROT_WRITE | PROT_EXEC) < 0)
            return false;
    }
    return ends_found == 2;
}

static void arm(const module_t *module) {
    for (uint32_t site = 0, next = 0; site < module->site_count; site = next) {
        next = next_address(module, site);
        if (!are_reached(module, site, next)) {
            module->changes[site] = *code_of(module, site) ^ X86_TRAP;
            *code_of(module, site) = X86_TRAP;
        }
    }
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static int note_if_listed(struct dl_phdr_info *loaded, size_t size, void *changes) {
    (void)size;
    uint32_t count = coverage.header->module_count;
    for (uint32_t i = 0; i < count && module_count < count; i++) {
        const coverage_module_t *listed = &coverage.modules[i];
        // The loader gives the program itself no name.
        bool is_it = i == 0 ? !*loaded->dlpi_name : is_same_file(loaded->dlpi_name, listed->path);
        module_t module = {.bias = loaded->dlpi_addr,
                           .sites = &coverage.sites[listed->first_site],
                           .site_count = listed->site_count,
                           .first_point = listed->first_point,
                           .changes = (uint8_t *)changes + listed->first_site};
        if (is_it && module.site_count && make_writable(&module, loaded))
            modules[module_count++] = module;
    }
    return 0;
}

bool find_breakpoints(void) {
    int before = errno;
    if (open_coverage_log(&coverage)) {
        modules = map_far(coverage.header->module_count * sizeof *modules, -1);
        uint8_t *changes = map_far(coverage.header->site_count, -1);
        if (modules && changes)
            dl_iterate_phdr(note_if_listed, changes);
    }
    errno = before;
    return has_breakpoints();
}

bool has_breakpoints(void) {
    return module_count > 0;
}

void arm_breakpoints(void) {
    if (has_breakpoints())
        disarmed_until = coverage.header->logged;
    for (uint32_t i = 0; i < module_count; i++)
        arm(&modules[i]);
}

// ---- Disarming ---------------------------------------------------------------------------------

// Returns whether the breakpoint was still there.
static bool disarm(const module_t *module, uint32_t site) {
    if (!module->changes[site] || *code_of(module, site) != X86_TRAP)
        return false;
    *code_of(module, site) = module->changes[site] ^ X86_TRAP;
    return true;
}

void disarm_reached(void) {
    if (!has_breakpoints() || disarmed_until == coverage.header->logged)
        return;
    disarmed_until = coverage.header->logged;
    for (const module_t *module = modules; module < &modules[module_count]; module++)
        for (uint32_t site = 0; site < module->site_count; site++)
            if (module->changes[site] && are_reached(module, site, next_address(module, site)))
                disarm(module, site);
}

// Returns the first site at the address, or the count of sites if there is none.
static uint32_t site_at(const module_t *module, uintptr_t address) {
    uint32_t low = 0;
    for (uint32_t high = module->site_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (module->bias + module->sites[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_there = low < module->site_count && (uintptr_t)code_of(module, low) == address;
    return is_there ? low : module->site_count;
}

// The breakpoint is gone. Either another thread has just removed it, or the game's own instruction
// is illegal. Running it once more tells which.
static bool is_worth_retrying(uintptr_t address) {
    static PER_THREAD uintptr_t retried;
    bool is_first_try = retried != address;
    retried = address;
    return is_first_try;
}

bool handle_breakpoint(void *context) {
    uintptr_t address = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    for (uint32_t i = 0; i < module_count; i++) {
        const module_t *module = &modules[i];
        uint32_t first = site_at(module, address);
        if (first == module->site_count)
            continue;
        for (uint32_t site = first, end = next_address(module, first); site < end; site++)
            log_point(&coverage, module->first_point + module->sites[site].point);
        return module->changes[first] && (disarm(module, first) || is_worth_retrying(address));
    }
    return false;
}

#else

bool find_breakpoints(void) {
    return false;
}

bool has_breakpoints(void) {
    return false;
}

void arm_breakpoints(void) {
}

void disarm_reached(void) {
}

bool handle_breakpoint(void *context) {
    (void)context;
    return false;
}

#endif
