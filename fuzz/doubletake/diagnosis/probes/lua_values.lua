-- Runs inside a game in Lua, and names its values as the state reader does.
--
-- docs/interpreters.md describes those paths. A variable is a table with a `name`, a `rank`, and
-- the functions `get` and `set`, which still work after the game has run on.
local values = {ABSENT = "(absent)"}

local GLOBAL, MODULE, UPVALUE, LOCAL = 1, 2, 3, 4 -- The ranks, in the reader's order.
local MAX_LEAVES = 50000 -- As for Python.
local LIBRARIES = " _G _VERSION arg bit bit32 coroutine debug enet ffi io jit love math mime os "
    .. "package socket string table utf8 "
local own_folder = debug.getinfo(1, "S").source:match("^.*/")

local function is_library_name(name)
    return LIBRARIES:find(" " .. name:match("^[^.]*") .. " ", 1, true) ~= nil
end

-- Returns the file of the game's that a function comes from, if any.
function values.file_of(source)
    return source:sub(1, 1) == "@" and source:sub(1, #own_folder) ~= own_folder and source:sub(2)
end

local function scope_of(file)
    file = file:gsub("^/.*/", ""):gsub("^%./", ""):gsub("%.lua$", "")
    return (file:gsub("/", "."))
end

local function escaped(character)
    return ("\\x%02x"):format(character:byte())
end

-- Returns nil for a key that has no spelling.
local function step_of(key)
    if type(key) == "number" then
        return ("[%.17g]"):format(key)
    elseif type(key) == "boolean" then
        return "[" .. tostring(key) .. "]"
    elseif type(key) == "string" and key:match("^[%a_][%w_]*$") then
        return "." .. key
    elseif type(key) == "string" then
        return '["' .. key:gsub('[%c"\\\128-\255]', escaped) .. '"]'
    end
end

local function key_of(step)
    local word = step:sub(2, -2)
    if step:sub(1, 1) == "." then
        return step:sub(2)
    elseif word:sub(1, 1) == '"' then
        return (word:sub(2, -2):gsub("\\x(%x%x)", function(code)
            return string.char(tonumber(code, 16))
        end))
    end
    return tonumber(word) or word == "true"
end

local function comes_before(a, b)
    if type(a.key) == "number" and type(b.key) == "number" then
        return a.key < b.key
    elseif type(a.key) == "number" or type(b.key) == "number" then
        return type(a.key) == "number"
    end
    return (a.step:gsub("^%.", "")) < (b.step:gsub("^%.", ""))
end

-- Returns a literal if there is one, and else a text in parentheses.
function values.text_of(value)
    if type(value) == "number" then
        return ("%.17g"):format(value)
    elseif type(value) == "string" and value ~= values.ABSENT then
        return ("%q"):format(value)
    elseif type(value) == "function" then
        return ("(function at line %d)"):format(debug.getinfo(value, "S").linedefined)
    elseif type(value) == "table" or type(value) == "userdata" or type(value) == "thread" then
        return "(" .. type(value) .. ")"
    end
    return tostring(value)
end

local function content_of(value)
    local found = {}
    for key, part in next, type(value) == "table" and value or {} do
        found[#found + 1] = values.text_of(key) .. values.text_of(part)
    end
    table.sort(found)
    return values.text_of(value) .. table.concat(found)
end

-- The entries whose keys have no spelling have no order either. So one text stands for them all.
local function text_of_pairs(owner)
    local count, sum = 0, 0
    for key, value in next, owner do
        if not step_of(key) then
            local content, hash = content_of(key) .. content_of(value), 0
            for index = 1, #content do
                hash = (hash * 31 + content:byte(index)) % 1000003
            end
            count, sum = count + 1, sum + hash
        end
    end
    return count > 0 and ("%d pairs, hash %d"):format(count, sum) or values.ABSENT
end

local function parts_of(owner)
    local parts = {}
    for key, value in next, owner do
        local step = step_of(key)
        parts[#parts + 1] = step and {key = key, step = step, value = value}
    end
    table.sort(parts, comes_before)
    local pairs_text = text_of_pairs(owner)
    parts[#parts + 1] = pairs_text ~= values.ABSENT and {step = "[#0]", value = pairs_text} or nil
    return parts
end

local function in_table(owner, name, rank)
    return {
        name = name,
        rank = rank,
        get = function() return rawget(owner, name) end,
        set = function(value) rawset(owner, name, value) end,
    }
end

local function in_closure(closure, index, name)
    return {
        name = name,
        rank = UPVALUE,
        get = function() return (select(2, debug.getupvalue(closure, index))) end,
        set = function(value) debug.setupvalue(closure, index, value) end,
    }
end

-- A level counts from the top of the stack, so it is sought anew each time.
local function in_frame(thread, running, index, name)
    local function level()
        local found
        for each = 0, math.huge do
            local info = debug.getinfo(thread, each, "f")
            if not info then
                -- If this function runs on that thread, its caller's levels are lower by one.
                return found and found - (coroutine.running() == thread and 1 or 0)
            end
            found = info.func == running and each or found
        end
    end
    return {
        name = name,
        rank = LOCAL,
        get = function()
            local at = level()
            return at and (select(2, debug.getlocal(thread, at, index)))
        end,
        set = function(value) debug.setlocal(thread, level(), index, value) end,
    }
end

local function libraries()
    local found = {}
    for name, module in next, package.loaded do
        found[module] = type(name) == "string" and is_library_name(name) or nil
    end
    return found
end

local function add_locals(variables, thread, waiting)
    local depth = 0
    while debug.getinfo(thread, depth, "l") do
        depth = depth + 1
    end
    for level = depth - 1, 0, -1 do
        local info = debug.getinfo(thread, level, "Snf")
        local file = values.file_of(info.source)
        waiting[#waiting + 1] = info.func
        for index = 1, file and math.huge or 0 do
            local name = debug.getlocal(thread, level, index)
            if not name then
                break
            elseif name:sub(1, 1) ~= "(" then
                name = (info.name or scope_of(file)) .. "::" .. name
                variables[#variables + 1] = in_frame(thread, info.func, index, name)
            end
        end
    end
end

-- Looks into all that `waiting` leads to, since any function may have upvalues of its own.
local function add_upvalues(variables, waiting)
    local seen = libraries()
    local function meet(value)
        waiting[#waiting + 1] = (type(value) == "table" or type(value) == "function") and value or nil
    end
    while #waiting > 0 do
        local value = table.remove(waiting)
        local file = type(value) == "function" and values.file_of(debug.getinfo(value, "S").source)
        if type(value) == "table" and not seen[value] then
            meet(debug.getmetatable(value))
            for key, part in next, value do
                meet(key)
                meet(part)
            end
        end
        for index = 1, file and not seen[value] and debug.getinfo(value, "u").nups or 0 do
            local name, held = debug.getupvalue(value, index)
            if not seen[debug.upvalueid(value, index)] then
                seen[debug.upvalueid(value, index)] = true
                variables[#variables + 1] = in_closure(value, index, scope_of(file) .. "::" .. name)
                meet(held)
            end
        end
        seen[value] = true
    end
end

-- Returns the variables in the reader's order, and also by their names.
function values.variables(threads)
    local variables, waiting = {}, {}
    for rank, scope in ipairs({[GLOBAL] = _G, [MODULE] = package.loaded}) do
        for name, value in next, scope do
            if type(name) == "string" and not is_library_name(name) and (rank == GLOBAL or value ~= true) then
                variables[#variables + 1] = in_table(scope, name, rank)
            end
        end
    end
    for _, thread in ipairs(threads) do
        add_locals(variables, thread, waiting)
    end
    for _, variable in ipairs(variables) do
        waiting[#waiting + 1] = variable.get() or nil
    end
    for _, callback in next, rawget(_G, "love") or {} do
        waiting[#waiting + 1] = callback or nil
    end
    add_upvalues(variables, waiting)
    for position, variable in ipairs(variables) do
        variable.order = variable.rank == LOCAL and ("%09d"):format(position) or variable.name
    end
    table.sort(variables, function(a, b)
        return a.rank < b.rank or a.rank == b.rank and a.order < b.order
    end)
    local by_name = {}
    for _, variable in ipairs(variables) do
        by_name[variable.name] = by_name[variable.name] or variable
    end
    return variables, by_name
end

local function leads_on(path, start)
    return path:sub(1, #start) == start and path:sub(#start + 1):match("^[.[:]?") ~= "" or path == start
end

-- Returns a variable that stands for the whole path. What is not there yet is taken for a global.
function values.at_path(path, by_name)
    local start = in_table(_G, path:match("^[^.[]*"))
    for name, variable in next, by_name do
        start = #name >= #start.name and leads_on(path, name) and variable or start
    end
    local keys, rest, ends_in_pairs = {}, path:sub(#start.name + 1), false
    while rest ~= "" and not ends_in_pairs do
        local step = rest:match("^%.[^.[]+") or rest:match('^%["[^"]*"%]') or rest:match("^%b[]") or rest
        ends_in_pairs = step:sub(1, 2) == "[#"
        if not ends_in_pairs then
            keys[#keys + 1] = key_of(step)
        end
        rest = rest:sub(#step + 1)
    end
    local function follow(count)
        local value = start.get()
        for index = 1, count do
            if type(value) ~= "table" then
                return nil
            end
            value = rawget(value, keys[index])
        end
        return value
    end
    return {
        name = path,
        get = function()
            local value = follow(#keys)
            return ends_in_pairs and type(value) == "table" and text_of_pairs(value) or value
        end,
        set = function(value)
            if #keys == 0 and not ends_in_pairs then
                start.set(value)
            elseif type(follow(#keys - 1)) == "table" and not ends_in_pairs then
                rawset(follow(#keys - 1), keys[#keys], value)
            end
        end,
    }
end

local function roots_of(fields, variables, by_name)
    local roots = {}
    for _, field in ipairs(fields) do
        local count = #roots
        local whole = values.at_path(field, by_name)
        for _, variable in ipairs(whole.get() == nil and variables or {}) do
            local group = variable.rank == LOCAL and "auto:locals" or "auto"
            if field == group or leads_on(variable.name, field) then
                roots[#roots + 1] = variable
            end
        end
        roots[#roots + 1] = #roots == count and whole or nil
    end
    return roots
end

-- Calls `found` with each path and its value. It goes breadth first, from the fields alone at
-- first, so that it finds the reader's paths.
function values.walk(threads, fields, is_ignored, found)
    local variables, by_name = values.variables(threads)
    local entered = libraries()
    for _, roots in ipairs({roots_of(fields, variables, by_name), variables}) do
        local waiting = {}
        for _, root in ipairs(roots) do
            local value = root.get()
            waiting[#waiting + 1] = type(value) ~= "function" and {root.name, value} or nil
        end
        for position = 1, MAX_LEAVES do
            if not waiting[position] then
                break
            end
            local path, value = waiting[position][1], waiting[position][2]
            found(path, value)
            if type(value) == "table" and not entered[value] and not is_ignored(path) then
                entered[value] = true
                for _, part in ipairs(parts_of(value)) do
                    waiting[#waiting + 1] = {path .. part.step, part.value}
                end
            end
        end
    end
end

return values
