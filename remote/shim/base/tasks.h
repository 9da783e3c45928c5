// What the kernel says about this process's threads and children.
#ifndef SHIM_BASE_TASKS_H
#define SHIM_BASE_TASKS_H

#include <stdbool.h>
#include <sys/types.h>

bool has_threads(void); // other than the caller
bool has_children(void);

// A thread or a process counts as running unless it sleeps or has stopped.
bool is_thread_running(pid_t thread);
int count_running_threads(void); // including the caller
bool has_running_descendant(long thread);

#endif
