// The part of CPython's C interface that the shim uses, as it is from version 3.11 on.
#ifndef SHIM_INTERPRETERS_PYTHON_API_H
#define SHIM_INTERPRETERS_PYTHON_API_H

#include <stdbool.h>
#include <sys/types.h>

// Every object begins with the first two members. Only a type has the others.
typedef struct py_object {
    ssize_t references;
    struct py_object *type;
    ssize_t unused;
    const char *name;
    ssize_t instance_size;
} py_t;

typedef struct { // PyMemberDef
    const char *name;
    int type;
    ssize_t offset;
    int flags;
    const char *doc;
} py_member_t;

typedef struct { // PyMethodDef
    const char *name;
    py_t *(*function)(py_t *self, py_t *arguments);
    int flags;
    const char *doc;
} py_method_t;

typedef struct { // Py_buffer
    void *bytes;
    py_t *owner;
    ssize_t size, item_size;
    int is_read_only, dimensions;
    const char *format;
    void *unused[4];
} py_buffer_t;

enum {
    PY_SLOT_ITEM = 44,
    PY_SLOT_LENGTH = 45,
    PY_SLOT_BASE = 48,
    PY_SLOT_MEMBERS = 72,
    PY_TAKES_NOTHING = 4,
    PY_MEMBER_OBJECT = 16,
    PY_BUFFER_WITH_FORMAT = 0xC,
    PY_HEAP_TYPE = 1 << 9
};

// Each line has a function's result, its name, and its parameters.
#define PYTHON_FUNCTIONS(X)                                                                        \
    X(int, Py_IsInitialized, void)                                                                 \
    X(void, Py_DecRef, py_t *)                                                                     \
    X(int, PyGILState_Ensure, void)                                                                \
    X(void, PyGILState_Release, int)                                                               \
    X(int, PyGC_Disable, void)                                                                     \
    X(int, PyGC_Enable, void)                                                                      \
    X(void, PyErr_Fetch, py_t **, py_t **, py_t **)                                                \
    X(void, PyErr_Restore, py_t *, py_t *, py_t *)                                                 \
    X(void, PyErr_Clear, void)                                                                     \
    X(py_t *, PyImport_GetModuleDict, void)                                                        \
    X(py_t *, PyImport_ImportModule, const char *)                                                 \
    X(py_t *, PyCFunction_NewEx, py_method_t *, py_t *, py_t *)                                    \
    X(py_t *, PyObject_CallMethod, py_t *, const char *, const char *, ...)                        \
    X(py_t *, PyBool_FromLong, long)                                                               \
    X(py_t *, PyEval_GetFrame, void)                                                               \
    X(py_t *, PyFrame_GetBack, py_t *)                                                             \
    X(py_t *, PyFrame_GetCode, py_t *)                                                             \
    X(py_t *, PyFrame_GetGlobals, py_t *)                                                          \
    X(py_t *, PyFrame_GetLocals, py_t *)                                                           \
    X(py_t *, PyMapping_Items, py_t *)                                                             \
    X(py_t *, PyObject_GetAttr, py_t *, py_t *)                                                    \
    X(py_t **, _PyObject_GetDictPtr, py_t *)                                                       \
    X(int, PyObject_GetBuffer, py_t *, py_buffer_t *, int)                                         \
    X(void, PyBuffer_Release, py_buffer_t *)                                                       \
    X(unsigned long, PyType_GetFlags, py_t *)                                                      \
    X(void *, PyType_GetSlot, py_t *, int)                                                         \
    X(int, PyDict_Next, py_t *, ssize_t *, py_t **, py_t **)                                       \
    X(py_t *, PyDict_GetItem, py_t *, py_t *)                                                      \
    X(py_t *, PyDict_GetItemString, py_t *, const char *)                                          \
    X(int, _PySet_NextEntry, py_t *, ssize_t *, py_t **, ssize_t *)                                \
    X(py_t *, PyTuple_GetItem, py_t *, ssize_t)                                                    \
    X(py_t *, PyList_GetItem, py_t *, ssize_t)                                                     \
    X(ssize_t, PyList_Size, py_t *)                                                                \
    X(py_t *, PyMethod_Function, py_t *)                                                           \
    X(unsigned long long, PyLong_AsUnsignedLongLongMask, py_t *)                                   \
    X(double, PyFloat_AsDouble, py_t *)                                                            \
    X(const char *, PyUnicode_AsUTF8AndSize, py_t *, ssize_t *)                                    \
    X(py_t *, PyUnicode_FromStringAndSize, const char *, ssize_t)                                  \
    X(py_t *, PyUnicode_InternFromString, const char *)                                            \
    X(void, PyUnicode_InternInPlace, py_t **)

#define PY_TYPE_OF_TYPES (1UL << 31) // a flag of the type of any class

#define PYTHON_TYPES(X) X(PyType_Type) X(PyUnicode_Type) X(PyModule_Type)

#define PYTHON_FUNCTION(result, name, ...) result (*(name))(__VA_ARGS__);
#define PYTHON_TYPE(name) py_t *(name);
// NOLINTBEGIN(bugprone-reserved-identifier): they are CPython's names
typedef struct {
    PYTHON_FUNCTIONS(PYTHON_FUNCTION)
    PYTHON_TYPES(PYTHON_TYPE)
} python_api_t;
// NOLINTEND(bugprone-reserved-identifier)

extern python_api_t py;

bool find_python(void); // fills in `py`. False if the process has no Python that we can read

// These take NULL, and return it if there is no such thing. None gives a reference of its own.
const char *py_text(py_t *string);
py_t *py_dict_of(py_t *object); // its attributes
py_t *py_lookup(py_t *dict, const char *key);
const char *py_qualified_name(py_t *function_or_code);

#endif
