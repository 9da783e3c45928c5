// mk/shim.mk includes this at the top of every file of the shim, before any system header.
#ifndef SHIM_BASE_PRELUDE_H
#define SHIM_BASE_PRELUDE_H

// We define the very functions that these would rename or wrap.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include <features.h>

// <stdio.h> would define getchar inline, and clang would then not export our hook for it.
#undef __USE_EXTERN_INLINES

// In earlier versions, dlsym finds outdated variants of functions such as pthread_cond_wait.
#if !__GLIBC_PREREQ(2, 36)
#error "The shim needs glibc 2.36 or later, as in Debian 12 or Ubuntu 24.04."
#endif

#endif
