// The game's output as plain text, for its last words: a traceback, or a sanitizer's report.
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include <stddef.h>
#include <stdio.h>

// Leaves out escape sequences and control characters.
void print_plainly(const char *bytes, size_t size, FILE *file);

#endif
