// Copies Python's values. No code of the game's runs: no property, and no method of a subclass.
#ifndef SHIM_INTERPRETERS_PYTHON_VALUES_H
#define SHIM_INTERPRETERS_PYTHON_VALUES_H

#include "copy.h"
#include "python_api.h"

copied_t copy_python_value(py_t *value); // an object is only announced
void copy_announced_python_objects(void);

bool is_python_code(py_t *value);       // a function, a module, or a class that is not the game's
bool is_special_name(const char *name); // such as __name__

#endif
