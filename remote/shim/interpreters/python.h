// Finds the variables of a game in Python: the globals of its modules, and its running locals.
#ifndef SHIM_INTERPRETERS_PYTHON_H
#define SHIM_INTERPRETERS_PYTHON_H

#include "request.h"

bool copy_python(const request_t *request, bool checks_names); // false if no Python is running

// Has a running Python call that function before it takes its objects apart.
void before_python_ends(void (*function)(void));

#endif
