// The system calls by which a game changes a file, or enters a folder in order to.
#ifndef WRITES_H
#define WRITES_H

#include "options.h"
#include "request.h"

typedef enum {
    USE_FILE,  // opens or changes what the path leads to
    USE_ENTRY, // makes, removes or renames the path's last part, even if that is a link
    USE_NEW,   // the same, but fails if there is one
    USE_PROBE  // only prepares to write, as chdir and access do
} use_t;

enum {
    NO_ARGUMENT = -1
};

// One path of a call. The numbers are the places of its arguments.
typedef struct {
    int call;
    use_t use;
    int folder, path;
    int flags;           // the call writes only if that argument...
    unsigned write_bits; // ...has one of these
} path_call_t;

extern const path_call_t path_calls[];
extern const size_t path_call_count;

// Makes the places that the call names private, or reports that it cannot.
void prepare_write(const sandbox_options_t *options, const request_t *request);

// Appends "r PATH" for a file that the call opens to read, and "w PATH" for one that it changes.
void trace_use(const request_t *request, int trace);

#endif
