#include "request.h"

#include "../state/messages.h"

// Moves on to the next line, and returns false if there is none. `size` is 0 before the first.
static bool next_line(const char **line, size_t *size) {
    *line += *size;
    *line += **line == '\n';
    *size = strcspn(*line, "\n");
    return **line;
}

static bool is_word(const char *line, size_t size, const char *word) {
    return size == strlen(word) && memcmp(line, word, size) == 0;
}

static bool stands_for_all(const char *line, size_t size) {
    return is_word(line, size, ALL_GLOBALS) || is_word(line, size, ALL_LOCALS);
}

void receive_request(request_t *request) {
    receive_text(request->text, sizeof request->text);
    request->all_globals = request->all_locals = request->names_any = false;
    request->names_locals = strstr(request->text, "::");
    size_t size = 0;
    for (const char *line = request->text; next_line(&line, &size);) {
        request->all_globals |= is_word(line, size, ALL_GLOBALS);
        request->all_locals |= is_word(line, size, ALL_LOCALS);
        request->names_any |= !stands_for_all(line, size);
    }
}

bool is_named(const request_t *request, const char *variable) {
    size_t length = strlen(variable);
    size_t size = 0;
    for (const char *line = request->text; request->names_any && next_line(&line, &size);)
        if (leads_on_from(line, size, variable, length) ||
            leads_on_from(variable, length, line, size))
            return true;
    return false;
}

uint32_t first_unknown(const request_t *request, bool (*is_known)(const char *name, size_t size)) {
    uint32_t number = 0;
    size_t size = 0;
    for (const char *line = request->text; next_line(&line, &size);) {
        number++;
        const char *scope_end = memmem(line, strcspn(line, "[\n"), "::", 2);
        const char *name = scope_end ? scope_end + 2 : line;
        if (!stands_for_all(line, size) && !is_known(name, strcspn(name, ".[\n")))
            return number;
    }
    return 0;
}

const char *join_name(char name[LONGEST_NAME], const char *scope, const char *mark,
                      const char *variable) {
    const char *parts[] = {scope, mark, variable, NULL};
    size_t length = 0;
    for (const char **part = parts; *part; part++) {
        size_t size = strnlen(*part, LONGEST_NAME - 1 - length);
        memcpy(name + length, *part, size);
        length += size;
    }
    name[length] = '\0';
    return name;
}
