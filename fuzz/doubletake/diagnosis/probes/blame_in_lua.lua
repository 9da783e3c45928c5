-- Runs inside a game in Lua, and does for it what blame_in_python.py does for Python.
--
-- The shim loads it before the game, and calls the function that it returns for each request. The
-- files are those of shared.py, but the settings and the request are Lua's tables, and not JSON.
local folder = os.getenv("DOUBLETAKE_PROBE")
local values = dofile(debug.getinfo(1, "S").source:match("^@(.*/)") .. "lua_values.lua")
local settings = dofile(folder .. "/settings.lua")
local getinfo, open, load_text = debug.getinfo, io.open, loadstring or load

local watched = {} -- Variables, each with the `text` of its latest value.
local hits = 0
local last_line -- Of the running function, before the line that is about to run.
local is_serving = false
local unvisited = {} -- Lists of names, by a file and then by a function or a line in it.

local function quoted(text)
    return '"' .. text:gsub('[%c"\\\128-\255]', function(character)
        return ("\\u%04x"):format(character:byte())
    end) .. '"'
end

local function json(value)
    if type(value) ~= "table" then
        return type(value) == "string" and quoted(value) or tostring(value)
    end
    local is_list, items = value[1] ~= nil or next(value) == nil, {}
    for key, item in (is_list and ipairs or pairs)(value) do
        items[#items + 1] = (is_list and "" or quoted(key) .. ":") .. json(item)
    end
    return (is_list and "[%s]" or "{%s}"):format(table.concat(items, ","))
end

local function tell(file_name, message)
    local file = assert(open(folder .. "/" .. file_name, "a"))
    file:write(json(message), "\n")
    file:close()
end

-- Lua knows a function only by the name under which it was called, and some calls have none.
local function name_of(info)
    return info.name or info.what == "main" and "main chunk" or "function at line " .. info.linedefined
end

local function whole_path(file)
    local love = rawget(_G, "love")
    local is_inside = love and love.filesystem and file:sub(1, 1) ~= "/"
    return is_inside and love.filesystem.getSource() .. "/" .. file or file
end

-- Level 1 is the caller. If `line` is given, it stands for the line of the frame at `first`.
local function stack_from(first, line)
    local stack = {}
    for level = first + 1, math.huge do
        local info = getinfo(level, "Snl")
        if not info then
            return stack
        end
        local file = values.file_of(info.source)
        stack[#stack + 1] = file and {
            ["function"] = name_of(info),
            function_line = info.linedefined,
            file = file,
            path = whole_path(file),
            line = level == first + 1 and line or info.currentline,
        } or nil
    end
end

local function watched_text(variable)
    local value = variable.get()
    if type(value) ~= "table" then
        return value == nil and values.ABSENT or values.text_of(value)
    end
    local count = 0
    for _ in next, value do
        count = count + 1
    end
    return count .. " items"
end

local function tell_visits(in_file, key)
    for _, name in ipairs(in_file[key] or {}) do
        tell("events", {visited = name})
    end
    in_file[key] = nil
end

-- Lua has no watchpoints, so this looks at the watched values around every line and call.
local function hook(event, line)
    if is_serving then
        return
    end
    local is_call = event:sub(-4) == "call"
    for _, variable in ipairs(hits < settings.most_hits and watched or {}) do
        local text = watched_text(variable)
        if text ~= variable.text then
            variable.text, hits = text, hits + 1
            local stack = stack_from(is_call and 3 or 2, event == "line" and last_line or nil)
            tell("events", {path = variable.name, value = text, stack = stack})
        end
    end
    if event == "line" then
        last_line = line
    elseif not is_call then
        last_line = (getinfo(3, "l") or {}).currentline
    end
    local info = next(unvisited) and (is_call or line) and getinfo(2, is_call and "Sn" or "S")
    local in_file = info and unvisited[info.source:sub(2)]
    if in_file then
        tell_visits(in_file, line or name_of(info))
    end
end

local function is_ignored(path)
    for _, pattern in ipairs(settings.ignore) do
        if path:match("^" .. pattern:gsub("[^%w*]", "%%%0"):gsub("%*", ".*") .. "$") then
            return true
        end
    end
    return false
end

local methods = {}

-- A table has no class, so a member is known by its path without the indices.
function methods.memory(_, threads)
    local leaves, declarations, indices = {}, {}, {}
    values.walk(threads, settings.fields, is_ignored, function(path, value)
        local member, text = path:gsub("%b[]", "[]"), values.text_of(value)
        if not indices[member] then
            indices[member] = #declarations
            declarations[#declarations + 1] = {{"member", "", member, "", "", 0}}
        end
        local shown = type(value) == "string" and value or text
        leaves[#leaves + 1] = {path, 0, 0, text, shown, is_ignored(path), indices[member]}
    end)
    return {leaves = leaves, declarations = declarations}
end

function methods.watch(request, threads)
    local _, by_name = values.variables(threads)
    for _, leaf in ipairs(request.reads and {} or request.leaves) do -- A hook cannot see reads.
        local variable = values.at_path(leaf.path, by_name)
        variable.text = watched_text(variable)
        watched[#watched + 1] = variable
    end
    for _, thread in ipairs(threads) do
        debug.sethook(thread, hook, "crl")
    end
end

function methods.write(request, threads)
    local _, by_name = values.variables(threads)
    for _, leaf in ipairs(request.leaves) do
        local literal = leaf.raw:sub(1, 1) ~= "(" and load_text("return " .. leaf.raw)
        if literal then
            values.at_path(leaf.path, by_name).set(literal())
        end
    end
end

for _, place in ipairs(settings.places) do
    local key = place["function"] or place.line
    unvisited[place.source] = unvisited[place.source] or {}
    unvisited[place.source][key] = unvisited[place.source][key] or {}
    table.insert(unvisited[place.source][key], place.name)
    debug.sethook(hook, "crl")
end
if jit then -- Compiled code calls no hooks.
    jit.off()
    jit.on = function() end
end

-- Takes the threads on which the game runs.
return function(...)
    local threads = {...}
    is_serving = true
    local is_done, reply = xpcall(function()
        local request = dofile(folder .. "/request.lua")
        return methods[request.method](request, threads) or {done = true}
    end, debug.traceback)
    tell("replies", is_done and reply or {error = reply})
    is_serving = false
end
