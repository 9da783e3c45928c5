// The shim's side of ../exposed.h.
#ifndef SHIM_STATE_EXPOSURE_H
#define SHIM_STATE_EXPOSURE_H

#include "../exposed.h"

exposed_t *exposure(void); // never NULL, though the host finds it only at its usual address

// Lets the host unwind the stack, for as long as the calling function has not returned.
__attribute__((always_inline)) static inline void expose_registers(void) {
#ifdef __x86_64__
    exposed_t *to = exposure();
    __asm__ volatile("mov %%rbx, 24(%1)\n mov %%rbp, 48(%1)\n mov %%rsp, 56(%1)\n"
                     "mov %%r12, 96(%1)\n mov %%r13, 104(%1)\n mov %%r14, 112(%1)\n"
                     "mov %%r15, 120(%1)\n lea 0(%%rip), %0"
                     : "=a"(to->pc)
                     : "d"(to->registers)
                     : "memory");
#endif
}

#endif
