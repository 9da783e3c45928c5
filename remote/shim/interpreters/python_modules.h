// Tells the game's own modules from those of Python and of installed libraries.
#ifndef SHIM_INTERPRETERS_PYTHON_MODULES_H
#define SHIM_INTERPRETERS_PYTHON_MODULES_H

#include "python_api.h"

py_t *globals_of_module(const char *name); // NULL unless it has been imported

// Call it before the next, with the globals of the running functions, outermost first. A game that
// is installed among the libraries is known by them.
void find_own_package(py_t *const *running, int count);

bool is_own_module(py_t *globals); // takes NULL

#endif
