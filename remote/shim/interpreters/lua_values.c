#include "lua_values.h"

#include "lua_state.h"

#include <ctype.h>
#include <stdio.h>

#define LIBRARY_NOTE UINT32_MAX

static lua_t *ours;
static bool finds_upvalues;
static int waiting; // the length of the list at AT_WAITING

void begin_lua_values(lua_t *thread, bool with_upvalues) {
    ours = thread;
    finds_upvalues = with_upvalues;
    waiting = 0;
}

void mark_as_library(int index) {
    if (lua.type(ours, index) == LUA_TABLE)
        *note_for(lua.topointer(ours, index)) = LIBRARY_NOTE;
}

bool is_library(int index) {
    return lua.type(ours, index) == LUA_TABLE &&
           *note_for(lua.topointer(ours, index)) == LIBRARY_NOTE;
}

bool name_file_of(const lua_debug_t *function, char name[LONGEST_NAME]) {
    if (function->source[0] != '@')
        return false;
    const char *file = function->source + 1;
    // A path from the root would differ between two copies of the game.
    if (*file == '/')
        file = strrchr(file, '/') + 1;
    join_name(name, strncmp(file, "./", 2) == 0 ? file + 2 : file, "", "");
    char *ending = strrchr(name, '.');
    if (ending && strcmp(ending, ".lua") == 0)
        *ending = '\0';
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    return true;
}

static void look_into_later(int index) {
    lua.pushvalue(ours, index);
    lua.rawseti(ours, AT_WAITING, ++waiting);
}

static bool describe_function(int index, lua_debug_t *function, char file[LONGEST_NAME]) {
    lua.pushvalue(ours, index);
    return lua.getinfo(ours, ">S", function) && name_file_of(function, file);
}

static copied_t copy_function(int index) {
    lua_debug_t function;
    char file[LONGEST_NAME];
    if (!describe_function(index, &function, file))
        return copy_string(COPIED_WORD, "(function)");
    if (finds_upvalues && !(*note_for(lua.topointer(ours, index)))++)
        look_into_later(index);
    char text[2 * LONGEST_NAME];
    snprintf(text, sizeof text, "(function %s:%d)", file, first_line_of(&function));
    return copy_string(COPIED_WORD, text);
}

static copied_t copy_number(int index) {
    if (lua.isinteger && lua.isinteger(ours, index))
        return copy_whole(lua.tointegerx(ours, index, NULL));
    double real = lua.tonumberx(ours, index, NULL);
    bool is_whole = real > -0x1p53 && real < 0x1p53 && real == (double)(int64_t)real;
    return is_whole ? copy_whole((int64_t)real) : copy_real(real);
}

// What such a table holds depends on when garbage was last collected.
static bool is_weak(int index) {
    if (!lua.getmetatable(ours, index))
        return false;
    lua.pushvalue(ours, AT_MODE_KEY);
    lua.rawget(ours, -2);
    bool has_mode = lua.type(ours, -1) == LUA_STRING;
    pop_lua(ours, 2);
    return has_mode;
}

static copied_t copy_table(int index) {
    if (is_library(index))
        return copy_string(COPIED_WORD, "(library)");
    if (is_weak(index))
        return copy_string(COPIED_UNREAD, "weak table");
    bool is_new = false;
    copied_t table = announce_object(lua.topointer(ours, index), &is_new);
    if (is_new)
        look_into_later(index);
    return table;
}

copied_t copy_lua_value(int index) {
    size_t size = 0;
    int type = lua.type(ours, index);
    switch (type) {
    case LUA_NIL:
        return (copied_t){.kind = COPIED_NOTHING};
    case LUA_BOOLEAN:
        return (copied_t){.kind = COPIED_FLAG, .whole = lua.toboolean(ours, index)};
    case LUA_NUMBER:
        return copy_number(index);
    case LUA_STRING: {
        const char *text = lua.tolstring(ours, index, &size);
        return copy_text(COPIED_TEXT, text, size);
    }
    case LUA_TABLE:
        return copy_table(index);
    case LUA_FUNCTION:
        return copy_function(index);
    default:
        return copy_string(COPIED_UNREAD, lua.typename(ours, type));
    }
}

static bool is_identifier(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (text[i] != '_' && !(isascii(text[i]) && isalnum(text[i])))
            return false;
    return size && !isdigit(text[0]);
}

static void add_entries(int table) {
    begin_entries(*note_for(lua.topointer(ours, table)) - 1, SHAPE_TABLE);
    for (lua.pushnil(ours); lua.next(ours, table); pop_lua(ours, 1)) {
        copied_t key = copy_lua_value(table + 1);
        if (key.kind == COPIED_TEXT &&
            is_identifier(lua.tolstring(ours, table + 1, NULL), key.size))
            key.kind = COPIED_NAME;
        add_entry(key, copy_lua_value(table + 2));
    }
    // A class may be known only to its objects, and its methods lead to the locals of its file.
    if (finds_upvalues && lua.getmetatable(ours, table))
        copy_lua_value(table + 1);
}

static void add_upvalues(int index) {
    lua_debug_t function;
    char file[LONGEST_NAME];
    describe_function(index, &function, file);
    const char *variable = NULL;
    for (int i = 1; (variable = lua.getupvalue(ours, index, i)); i++, pop_lua(ours, 1)) {
        if (is_library(index + 1) || (*note_for(lua.upvalueid(ours, index, i)))++)
            continue;
        char name[LONGEST_NAME];
        copied_t value = copy_lua_value(index + 1);
        bool is_code = lua.type(ours, index + 1) == LUA_FUNCTION;
        add_root(is_code ? ROOT_FOREIGN : ROOT_UPVALUE, join_name(name, file, "::", variable),
                 value);
    }
}

void copy_announced_lua_values(void) {
    int index = lua.gettop(ours) + 1;
    while (waiting) {
        lua.rawgeti(ours, AT_WAITING, waiting);
        lua.pushnil(ours); // or the list would keep it alive
        lua.rawseti(ours, AT_WAITING, waiting--);
        if (lua.type(ours, index) == LUA_TABLE)
            add_entries(index);
        else
            add_upvalues(index);
        lua.settop(ours, index - 1);
    }
}
