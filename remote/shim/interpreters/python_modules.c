#include "python_modules.h"

#include "request.h"

#include <limits.h>

static char standard_folder[PATH_MAX];
static char own_package[LONGEST_NAME];

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *text_in(py_t *globals, const char *name) {
    const char *text = py_text(py_lookup(globals, name));
    return text ? text : "";
}

py_t *globals_of_module(const char *name) {
    return py_dict_of(py_lookup(py.PyImport_GetModuleDict(), name));
}

static bool is_among_libraries(const char *file) {
    return strstr(file, "/site-packages/") || strstr(file, "/dist-packages/");
}

// Such a script only starts a package that lies elsewhere.
static bool is_launcher(const char *file) {
    const char *name = strrchr(file, '/');
    const char *folder = name ? memrchr(file, '/', (size_t)(name - file)) : NULL;
    return is_among_libraries(file) ||
           (folder && (starts_with(folder, "/bin/") || starts_with(folder, "/games/")));
}

void find_own_package(py_t *const *running, int count) {
    if (*standard_folder)
        return;
    const char *standard = text_in(globals_of_module("os"), "__file__");
    const char *end = strrchr(standard, '/');
    if (end && end - standard + 1 < PATH_MAX)
        memcpy(standard_folder, standard, (size_t)(end - standard + 1));
    if (!is_launcher(text_in(globals_of_module("__main__"), "__file__")))
        return;
    for (int i = 0; i < count && !*own_package; i++) {
        if (!is_among_libraries(text_in(running[i], "__file__")))
            continue;
        const char *package = text_in(running[i], "__package__");
        join_name(own_package, *package ? package : text_in(running[i], "__name__"), "", "");
        own_package[strcspn(own_package, ".")] = '\0';
    }
}

bool is_own_module(py_t *globals) {
    const char *name = text_in(globals, "__name__");
    if (strcmp(name, "__main__") == 0)
        return true;
    const char *file = text_in(globals, "__file__");
    if (!*file ||
        (*standard_folder && starts_with(file, standard_folder) && !is_among_libraries(file)))
        return false;
    // The harness gets its tracer and its probes into a game under these names.
    if (strcmp(name, "sitecustomize") == 0 || starts_with(name, "doubletake_"))
        return false;
    return !is_among_libraries(file) ||
           (*own_package && leads_on_from(name, strlen(name), own_package, strlen(own_package)));
}
