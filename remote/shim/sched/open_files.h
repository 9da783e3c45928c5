// The open files of a snapshot.
//
// Copies of a process share file offsets, and another copy may delete the file. So each copy opens
// its files anew. A file with no name, such as tmpfile's, stays open, and its contents are put
// back.
#ifndef SHIM_SCHED_OPEN_FILES_H
#define SHIM_SCHED_OPEN_FILES_H

#include <stdbool.h>

// Lists the open files, for the functions below. Returns false if a snapshot cannot hold them.
bool note_open_files(void);
void forget_open_files(void);

// Copies the contents of the files that have no name, and frees those copies.
bool keep_contents(void);
void drop_contents(void);

// Closing a file also releases its locks.
void close_named_files(void);
void close_all_files(void);

void reopen_files(void);

#endif
