-- Loads entry.lua and calls it as the judge asks. The protocol is in docs/harnesses.md.
--
-- The entry may assign any global, so all that is needed later is taken beforehand.

local globals, stdout = _G, io.stdout
local error, ipairs, next, pcall, rawget, rawset = error, ipairs, next, pcall, rawget, rawset
local select, tonumber, tostring, type = select, tonumber, tostring, type
local char, dump, find = string.char, string.dump, string.find
local format, gmatch, gsub, sub = string.format, string.gmatch, string.gsub, string.sub
local concat, sort, getinfo, getupvalue = table.concat, table.sort, debug.getinfo, debug.getupvalue
local compile, unpack = rawget(_G, "loadstring") or load, rawget(_G, "unpack") or table.unpack
local number_type = math.type or function() end

local MAX_DEPTH, PART, ANY_NUMBER, MAX_PLACES = 32, 16384, 99, 64
local ANONYMOUS, LOCALS = "#0", "#locals"

local requests, replies = assert(io.open("/dev/fd/3")), assert(io.open("/dev/fd/4", "w"))
local read, write, flush = requests.read, requests.write, requests.flush

local source, chunk, functions, entry
-- The arities of the functions that the present call has met.
local chain = ""
-- What is thrown to end a request early, with its `line` as the reply.
local Reply = {}

local function reply(line)
  Reply.line = line
  error(Reply)
end

local HEX, BYTES = {}, {}
for code = 0, 255 do
  HEX[char(code)], BYTES[format("%02x", code)] = format("%02x", code), char(code)
end

local function hex(text)
  return (gsub(text, ".", HEX))
end

local function send(line)
  pcall(flush, stdout)
  write(replies, line, "\n")
  flush(replies)
end

-- Sends a line, and waits to be told to go on.
local function pause(line)
  send(line)
  read(requests)
end

local function integer(digits)
  local number = tonumber(digits)
  if number_type(number) == "float" then
    reply("misfit x" .. hex(digits .. " does not fit an integer"))
  end
  return number
end

-- Reads values up to a closing bracket or the end. Gives them, and how many they are.
local function parse(tokens)
  local items, count = {}, 0
  local function add(item)
    count = count + 1
    items[count] = item
  end
  for token in tokens do
    local tag, text = sub(token, 1, 1), sub(token, 2)
    if tag == "]" then
      break
    elseif tag == "I" then
      for digits in gmatch(text, "[^,]+") do add(tonumber(digits)) end
    elseif tag == "[" or tag == "(" then
      add((parse(tokens)))
    elseif tag == "{" or tag == "<" then
      local keyed = {}
      for _, item in ipairs((parse(tokens))) do
        if tag == "{" then keyed[item] = true else keyed[item[1]] = item[2] end
      end
      add(keyed)
    elseif tag == "s" then
      add((gsub(text, "..", BYTES)))
    elseif tag == "y" then
      add((parse(gmatch(gsub(text, "..", " i0x%0"), "%S+"))))
    elseif tag == "T" or tag == "F" then
      add(tag == "T")
    elseif tag == "N" then
      add(nil)
    else
      add(tag == "f" and tonumber(text) or integer(text))
    end
  end
  return items, count
end

-- The last index of a table that is a list, in which some items may be nil.
local function length_of(value)
  local last, count = 0, 0
  for key in next, value do
    if type(key) ~= "number" or key < 1 or key % 1 ~= 0 then return nil end
    last, count = key > last and key or last, count + 1
  end
  return last <= count + 1000 and last or nil
end

local function has_only(value, wanted)
  for _, item in next, value do
    if item ~= wanted and type(item) ~= wanted then return false end
  end
  return true
end

local function spell(answer, answer_type)
  local tokens, room = {}, PART
  local function put(token)
    tokens[#tokens + 1], room = token, room - #token - 1
    if room < 0 then
      pause("part " .. concat(tokens, " "))
      tokens, room = {}, PART
    end
  end
  local function add(value, wanted, depth)
    local kind = type(value)
    wanted = wanted[1] == "maybe" and wanted[2] or wanted
    if depth > MAX_DEPTH then
      reply("unfit x" .. hex("a list that is cyclic or more than " .. MAX_DEPTH .. " deep"))
    elseif kind == "number" then
      return put(format(number_type(value) == "integer" and "i%d" or "f%.17g", value))
    elseif kind == "string" then
      return put("s" .. hex(value))
    elseif kind == "boolean" then
      return put(value and "T" or "F")
    elseif kind ~= "table" then
      return put(kind == "nil" and "N" .. hex(kind) or "x" .. hex("a " .. kind))
    end
    local length, inner = length_of(value), wanted[2] or wanted
    -- The keys 1, 2 and 3 may be those of a list, a set or a map.
    local is_pairs = length and has_only(value, "table") and not (inner[3] and inner[3][2])
    if wanted[1] == "set" and has_only(value, true) and inner[1] ~= "bool" then
      put("{")
      for key in next, value do add(key, inner, depth + 1) end
    elseif not length or wanted[1] == "map" and not is_pairs then
      put("<")
      for key, item in next, value do
        put("[")
        add(key, inner[2] or inner, depth + 1)
        add(item, inner[3] or inner, depth + 1)
        put("]")
      end
    else
      put("[")
      for index = 1, length do
        add(rawget(value, index), wanted[1] == "tuple" and wanted[index + 1] or inner, depth + 1)
      end
    end
    put("]")
  end
  add(answer, answer_type, 0)
  return concat(tokens, " ")
end

local function arity(value)
  return format(" [ i0 i%d i%d F ]", ANY_NUMBER, getinfo(value, "u").nparams or 0)
end

local function compiled(text)
  return compile(text, "=entry.lua")
end

-- A function with no name is no statement. So this has the source assign it, wherever it is.
local function with_assignment()
  local assignment, places = format(" _G[%q]=", ANONYMOUS), { 1 }
  for place, word in gmatch(source, "()%f[%w_]([%w_]+)") do
    if word == "function" or word == "load" then places[#places + 1] = place end
  end
  for index = #places, 1, -1 do
    local before, after = sub(source, 1, places[index] - 1), sub(source, places[index])
    local is_near = index <= MAX_PLACES or index > #places - MAX_PLACES
    -- A statement starts there, and not within a comment.
    if is_near and compiled(before) and not compiled(before .. "=") then
      if compiled(before .. assignment .. after) then return before .. assignment .. after end
    end
  end
  return source
end

-- The source, made to hand over its local functions when it ends.
local function with_locals(text)
  local fields = {}
  for name in gmatch(gsub(text, "local%s+function%s", "local "), "local%s+([%a_][%w_]*)") do
    fields[#fields + 1] = name .. "=" .. name
  end
  return format("%s\n_G[%q]={%s}", text, LOCALS, concat(fields, ","))
end

local function parse_source()
  local file = assert(io.open("entry.lua", "rb"))
  source = gsub(file:read("*a"), "^#[^\n]*", "")
  file:close()
  local text, problem = with_assignment()
  chunk = compiled(with_locals(text))
  if not chunk then chunk, problem = compiled(text) end
  if chunk then return "ready" end
  if find(source, "^%s*function%s*%(") then problem = select(2, compiled("return " .. source)) end
  return "syntax x" .. hex(problem or select(2, compiled(source)))
end

-- Runs the source. Gives its value, and whether it looked at the input of a program.
local function run_source()
  local is_program = compiled(source) and not compiled("return function() " .. source .. "\nend")
  local function watched(original)
    return function(...)
      is_program = true
      return original(...)
    end
  end
  io.read, io.lines = watched(io.read), watched(io.lines) -- luacheck: ignore 122
  local file_methods = getmetatable(io.stdin).__index
  file_methods.read, file_methods.lines = watched(read), watched(file_methods.lines)
  globals.arg = setmetatable({}, { __index = watched(rawget), __len = watched(function() return 0 end) })
  local has_run, value = pcall(chunk)
  if not has_run and not is_program then error(value, 0) end
  return value, is_program
end

-- The names among `all` that a function uses: its upvalues, and the texts in its code.
local function uses(value, all)
  local names, has_code, code = {}, pcall(dump, value, true)
  for name in next, has_code and all or {} do
    local function has(size) return size < 256 and find(code, "\4" .. char(size) .. name, 1, true) end
    if has(#name + 1) or has(#name + 129) then names[#names + 1] = name end
  end
  for index = 1, getinfo(value, "u").nups do names[#names + 1] = getupvalue(value, index) end
  return concat(names, " ")
end

local function load_source()
  local given = {}
  for name, value in next, globals do given[name] = value end
  local returned, is_program = run_source()
  local own, borrowed, seen = {}, {}, {}
  local function offer(name, value)
    if type(value) == "function" and type(name) == "string" and not seen[value] then
      local is_own = getinfo(value, "S").what ~= "C" and value ~= io.read and value ~= io.lines
      ;(is_own and own or borrowed)[name], seen[value] = value, true
    end
  end
  local anonymous = rawget(globals, ANONYMOUS)
  rawset(globals, ANONYMOUS, nil)
  for name, value in next, rawget(globals, LOCALS) or {} do offer(name, value) end
  for name, value in next, globals do offer(name, value ~= given[name] and value) end
  offer(ANONYMOUS, anonymous or returned)

  local found, names, places = is_program and {} or next(own) and own or borrowed, {}, {}
  for name in next, found do
    local word = "%f[%w_]" .. gsub(name, "%W", "%%%0")
    names[#names + 1] = name
    places[name] = find(source, "function%s+" .. word .. "%s*%(") or find(source, word .. "%s*=") or 0
  end
  sort(names, function(a, b) return places[a] < places[b] or places[a] == places[b] and a < b end)
  local line = "functions"
  functions = {}
  for index, name in ipairs(names) do
    local value = found[name]
    functions[index] = value
    line = format("%s [ s%s s%s%s ]", line, hex(name), hex(uses(value, found)), arity(value))
  end
  return line
end

local function gathered(...)
  return { n = select("#", ...), ... }
end

-- Calls the entry with the first group of arguments, its result with the next, and so on.
local function call(tokens, is_held)
  tokens()
  local wishes, groups, results = parse(tokens), {}, { entry }
  for _ in tokens do groups[#groups + 1] = { parse(tokens) } end
  if is_held then pause("ready") end
  local place, terms, wants_truth, answer_type, _, styles = unpack(wishes)
  local watched
  chain = ""
  for _, group in ipairs(groups) do
    local arguments, count = group[1], group[2]
    if type(results[1]) ~= "function" then return "ended" .. chain end
    chain = chain .. arity(results[1])
    if place >= 0 then watched = arguments[place + 1] end
    place = place - count
    results = gathered(results[1](unpack(arguments, 1, count)))
  end
  local answer = results[1]
  if type(answer) == "function" then return "function" .. chain .. arity(answer) end
  if terms >= 0 then return "unfit x" .. hex("a value, where the terms must be printed") end
  if wishes[1] >= 0 then answer = watched end
  if styles[1] == "many-values" then answer = { unpack(results, 1, results.n) } end
  return "value " .. spell(answer, answer_type) .. (wants_truth and (answer and " T" or " F") or "")
end

local function answer(line)
  local tokens = gmatch(line, "%S+")
  local verb = tokens()
  if verb == "parse" then return parse_source() end
  if verb == "load" then return load_source() end
  if verb == "pick" then
    entry = functions[parse(tokens)[1] + 1]
    return "ready"
  end
  return call(tokens, verb == "hold")
end

send("ready")
for line in requests:lines() do
  local is_answered, result = pcall(answer, line)
  if result == Reply then
    result = Reply.line
  elseif not is_answered then
    local _, message = pcall(tostring, result)
    result = "error x" .. hex("it raised an error: " .. sub(message, 1, 1000)) .. chain
  end
  send(result)
end
