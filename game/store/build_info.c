#include "store/build_info.h"

#ifndef BUILD_NAME
#define BUILD_NAME "unknown"
#define BUILD_COMMIT "unknown"
#endif

#if defined(__clang__)
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#if defined(__x86_64__)
#define PROCESSOR "x86_64"
#elif defined(__i386__)
#define PROCESSOR "i686"
#elif defined(__aarch64__)
#define PROCESSOR "aarch64"
#else
#define PROCESSOR "unknown"
#endif

#if defined(__linux__)
#define SYSTEM "linux"
#else
#define SYSTEM "unknown"
#endif

const build_info_t build_info = {
    .name = BUILD_NAME,
    .commit = BUILD_COMMIT,
    .compiler = COMPILER,
    .platform = PROCESSOR "-" SYSTEM,
};
