#include "python.h"

#include "../base/macros.h"
#include "python_modules.h"
#include "python_values.h"

enum {
    MAX_FRAMES = 1024 // a little over Python's usual limit
};

typedef struct {
    py_t *frames[MAX_FRAMES]; // outermost first
    py_t *globals[MAX_FRAMES];
    int count;
} running_t;

// A running function keeps its frame and its globals alive.
static py_t *borrowed(py_t *object) {
    py.Py_DecRef(object);
    return object;
}

static void find_running(running_t *running) {
    int depth = 0;
    for (py_t *frame = py.PyEval_GetFrame(); frame; frame = borrowed(py.PyFrame_GetBack(frame)))
        depth++;
    running->count = (int)min64(depth, MAX_FRAMES);
    for (py_t *frame = py.PyEval_GetFrame(); frame; frame = borrowed(py.PyFrame_GetBack(frame))) {
        if (--depth >= MAX_FRAMES)
            continue;
        running->frames[depth] = frame;
        running->globals[depth] = borrowed(py.PyFrame_GetGlobals(frame));
    }
}

// `from pygame.locals import *` puts hundreds of constants into a module.
static bool is_imported_constant(py_t *const libraries[], py_t *key, py_t *value) {
    for (; *libraries; libraries++)
        if (py.PyDict_GetItem(*libraries, key) == value)
            return true;
    return false;
}

static bool is_imported_class(py_t *value, const char *module) {
    if (!(py.PyType_GetFlags(value->type) & PY_TYPE_OF_TYPES))
        return false;
    const char *home = py_text(py_lookup(py_dict_of(value), "__module__"));
    return !home || strcmp(home, module) != 0;
}

static void copy_globals(const request_t *request, const char *module, py_t *globals, bool is_own) {
    py_t *pygame = globals_of_module("pygame.locals");
    py_t *libraries[] = {pygame ? pygame : globals_of_module("curses"), NULL};
    bool is_main = strcmp(module, "__main__") == 0;
    py_t *key = NULL;
    py_t *value = NULL;
    for (ssize_t at = 0; py.PyDict_Next(globals, &at, &key, &value);) {
        const char *variable = py_text(key);
        if (!variable || is_special_name(variable) || is_imported_constant(libraries, key, value) ||
            is_python_code(value))
            continue;
        char name[LONGEST_NAME];
        join_name(name, is_main ? "" : module, is_main ? "" : ".", variable);
        bool is_games = is_own && !is_imported_class(value, module);
        if ((is_games && request->all_globals) || is_named(request, name))
            add_root(is_games ? ROOT_GLOBAL : ROOT_FOREIGN, name, copy_python_value(value));
    }
}

// To ask about hundreds of modules each time would take longer than the copy.
static bool is_own_remembered(py_t *module, py_t *globals, size_t position) {
    static struct {
        const py_t *module;
        bool is_own;
    } answers[4096];
    if (position >= COUNT_OF(answers))
        return is_own_module(globals);
    if (answers[position].module != module) {
        answers[position].module = module;
        answers[position].is_own = is_own_module(globals);
    }
    return answers[position].is_own;
}

static void copy_modules(const request_t *request) {
    py_t *modules = py.PyImport_GetModuleDict();
    py_t *main_module = py_lookup(modules, "__main__");
    py_t *key = NULL;
    py_t *module = NULL;
    for (ssize_t at = 0; py.PyDict_Next(modules, &at, &key, &module);) {
        const char *name = py_text(key);
        py_t *globals = module->type == py.PyModule_Type ? py_dict_of(module) : NULL;
        if (!name || !globals || strcmp(name, "random") == 0 ||
            (module == main_module && strcmp(name, "__main__") != 0))
            continue;
        bool is_own = is_own_remembered(module, globals, (size_t)at);
        if (module == main_module || (is_own && request->all_globals) || is_named(request, name))
            copy_globals(request, name, globals, is_own);
    }
    py_t *generator = py_lookup(globals_of_module("random"), "_inst");
    if (generator)
        add_root(ROOT_MODULE, "random", copy_python_value(generator));
}

static void copy_locals(const request_t *request, py_t *frame) {
    const char *function = py_qualified_name(borrowed(py.PyFrame_GetCode(frame)));
    for (const char *outer; function && (outer = strstr(function, "<locals>."));)
        function = outer + strlen("<locals>.");
    // A module's locals are its globals.
    if (!function || *function == '<' || !(request->all_locals || is_named(request, function)))
        return;
    py_t *locals = py.PyFrame_GetLocals(frame);
    py_t *items = locals ? py.PyMapping_Items(locals) : NULL;
    for (ssize_t i = 0; items && i < py.PyList_Size(items); i++) {
        py_t *item = py.PyList_GetItem(items, i);
        const char *variable = py_text(py.PyTuple_GetItem(item, 0));
        char name[LONGEST_NAME];
        if (!variable || is_special_name(variable))
            continue;
        join_name(name, function, "::", variable);
        if (request->all_locals || is_named(request, name))
            add_root(ROOT_LOCAL, name, copy_python_value(py.PyTuple_GetItem(item, 1)));
    }
    py.Py_DecRef(items);
    py.Py_DecRef(locals);
}

// Python keeps one shared string for each name in the code that it has loaded.
static bool is_known(const char *name, size_t size) {
    py_t *fresh = py.PyUnicode_FromStringAndSize(name, (ssize_t)size);
    if (!fresh)
        return false;
    bool is_module = py.PyDict_GetItem(py.PyImport_GetModuleDict(), fresh);
    py_t *shared = fresh;
    py.PyUnicode_InternInPlace(&shared);
    py.Py_DecRef(shared);
    return is_module || shared != fresh || size == 1; // single letters are always shared
}

static void copy_variables(const request_t *request, bool checks_names) {
    static running_t running;
    find_running(&running);
    find_own_package(running.globals, running.count);
    copy_modules(request);
    for (int i = 0; i < running.count && (request->all_locals || request->names_locals); i++)
        if (is_own_module(running.globals[i]))
            copy_locals(request, running.frames[i]);
    copy_announced_python_objects();
    publish_copy(checks_names ? first_unknown(request, is_known) : 0);
}

bool copy_python(const request_t *request, bool checks_names) {
    if (!find_python() || !begin_copy())
        return false;
    int lock = py.PyGILState_Ensure();
    bool collects = py.PyGC_Disable(); // a collection could run the game's own finalizers
    py_t *error[3];
    py.PyErr_Fetch(&error[0], &error[1], &error[2]);
    copy_variables(request, checks_names);
    py.PyErr_Restore(error[0], error[1], error[2]);
    if (collects)
        py.PyGC_Enable();
    py.PyGILState_Release(lock);
    return true;
}

static void (*at_end)(void);

static py_t *call_at_end(py_t *self, py_t *arguments) {
    (void)self;
    (void)arguments;
    at_end();
    return py.PyBool_FromLong(true);
}

void before_python_ends(void (*function)(void)) {
    static py_method_t method = {"doubletake", call_at_end, PY_TAKES_NOTHING, NULL};
    if (at_end)
        return;
    at_end = function;
    int lock = py.PyGILState_Ensure();
    py_t *error[3];
    py.PyErr_Fetch(&error[0], &error[1], &error[2]);
    py_t *module = py.PyImport_ImportModule("atexit");
    if (module)
        py.Py_DecRef(py.PyObject_CallMethod(module, "register", "N",
                                            py.PyCFunction_NewEx(&method, NULL, NULL)));
    py.Py_DecRef(module);
    py.PyErr_Restore(error[0], error[1], error[2]);
    py.PyGILState_Release(lock);
}
