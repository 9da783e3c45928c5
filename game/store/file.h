// Whole files in and out.
#ifndef COMEDOWN_STORE_FILE_H
#define COMEDOWN_STORE_FILE_H

#include "store/problem.h"
#include "store/text.h"

enum {
    FILE_MEBIBYTES_MAX = 1024,
};

// Reads a file or a pipe into an empty text, which the caller frees whatever the result. It stops
// after a NUL byte, which no file of ours holds, so that endless devices are refused at once.
bool file_read(const char *path, text_t *text, problem_t *problem);

// False with errno set unless all the bytes were written.
bool file_write_all(int descriptor, const char *bytes, size_t length);

// Writes beside the file and then renames, so that a reader finds the old bytes or the new.
bool file_replace(const char *path, const text_t *text, problem_t *problem);

#endif
