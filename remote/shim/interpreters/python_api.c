#include "python_api.h"

#include <dlfcn.h>
#include <string.h>

python_api_t py;

#define FIND_FUNCTION(result, name, ...) FIND_TYPE(name)
#define FIND_TYPE(name) py.name = (__typeof__(py.name))find(#name, &missing);

static void *find(const char *name, int *missing) {
    void *found = *missing ? NULL : dlsym(RTLD_DEFAULT, name);
    *missing += !found;
    return found;
}

bool find_python(void) {
    static int missing = -1;
    if (missing < 0) {
        missing = 0;
        PYTHON_FUNCTIONS(FIND_FUNCTION)
        PYTHON_TYPES(FIND_TYPE)
    }
    // A build without the global lock lays its objects out in another way.
    return !missing && py.PyType_Type->type == py.PyType_Type && py.Py_IsInitialized();
}

const char *py_text(py_t *string) {
    if (!string || string->type != py.PyUnicode_Type)
        return NULL;
    const char *text = py.PyUnicode_AsUTF8AndSize(string, NULL);
    if (!text)
        py.PyErr_Clear();
    return text;
}

py_t *py_dict_of(py_t *object) {
    py_t **dict = object ? py._PyObject_GetDictPtr(object) : NULL;
    return dict ? *dict : NULL;
}

py_t *py_lookup(py_t *dict, const char *key) {
    return dict ? py.PyDict_GetItemString(dict, key) : NULL;
}

// The function or the code keeps the name alive.
static const char *text_attribute(py_t *object, py_t *attribute) {
    py_t *value = py.PyObject_GetAttr(object, attribute);
    const char *text = py_text(value);
    py.Py_DecRef(value);
    if (!value)
        py.PyErr_Clear();
    return text;
}

const char *py_qualified_name(py_t *function_or_code) {
    static py_t *of_function;
    static py_t *of_code;
    if (!of_code) {
        of_function = py.PyUnicode_InternFromString("__qualname__");
        of_code = py.PyUnicode_InternFromString("co_qualname");
    }
    if (!function_or_code)
        return NULL;
    bool is_code = strcmp(function_or_code->type->name, "code") == 0;
    return text_attribute(function_or_code, is_code ? of_code : of_function);
}
