// Which build this is. The makefile recompiles its one source file for each new commit.
#ifndef COMEDOWN_STORE_BUILD_INFO_H
#define COMEDOWN_STORE_BUILD_INFO_H

typedef struct {
    const char *name; // such as "ship"
    const char *commit;
    const char *compiler;
    const char *platform;
} build_info_t;

extern const build_info_t build_info;

#endif
