#include "stdio_tables.h"

#include <dlfcn.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    TABLE_ENTRIES = 21 // the members of glibc's struct _IO_jump_t
};

static void hook_table(const char *name, void *function, void *replacement) {
    void **table = dlsym(RTLD_NEXT, name);
    uintptr_t page_size = (uintptr_t)getpagesize();
    for (int i = 0; table && i < TABLE_ENTRIES; i++) {
        char *page = (char *)&table[i] - (uintptr_t)&table[i] % page_size;
        if (table[i] == function && !mprotect(page, page_size, PROT_READ | PROT_WRITE))
            table[i] = replacement;
    }
}

void replace_in_stdio(void *function, void *replacement) {
    hook_table("_IO_file_jumps", function, replacement);
    hook_table("_IO_wfile_jumps", function, replacement);
}
