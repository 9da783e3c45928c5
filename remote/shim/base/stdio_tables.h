// Hooking stdio. It calls read and write inside libc, where no preloaded library sees it. But it
// gets there through tables that glibc exports, and those serve every stream.
#ifndef SHIM_BASE_STDIO_TABLES_H
#define SHIM_BASE_STDIO_TABLES_H

// `function` is one of glibc's, such as _IO_file_write.
void replace_in_stdio(void *function, void *replacement);

#endif
