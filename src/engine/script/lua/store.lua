-- `store`: values that outlast the game. The file looks like a Lua table, but is never run.
local native = ...
local type, pairs, pcall, load, error, copy = type, pairs, pcall, load, error, native.copy
local warn = log.warning
local version = 1
local constructors = { vec2 = vec2, vec3 = vec3, color = color }
local parts = { Vec2 = { "x", "y" }, Vec3 = { "x", "y", "z" }, Color = { "r", "g", "b", "a" } }

local function string_text(text)
  local escaped = utf8.len(text) and '[%c"\\]' or '[%c"\\\128-\255]'
  return '"' .. text:gsub(escaped, function(letter) return ("\\%03d"):format(letter:byte()) end) .. '"'
end

local function number_text(number)
  local short = tostring(number)
  if tonumber(short) == number and number ~= math.mininteger then return short end
  return ("%q"):format(number)
end

local function text_of(value, indent)
  local kind = type(value)
  if kind == "boolean" then return tostring(value) end
  if kind == "number" then return number_text(value) end
  if kind == "string" then return string_text(value) end
  if kind ~= "table" then
    error("the store keeps numbers, strings, booleans, vectors and tables of them, not "
      .. (kind == "userdata" and "an entity" or "a " .. kind))
  end
  local metatable, entries = getmetatable(value), {}
  local name = type(metatable) == "table" and metatable.__name
  if parts[name] then
    for at, part in ipairs(parts[name]) do
      if type(value[part]) ~= "number" then error(("the %s of a %s must be a number"):format(part, name:lower())) end
      entries[at] = number_text(value[part])
    end
    return name:lower() .. "(" .. table.concat(entries, ", ") .. ")"
  end
  if #indent > 64 then error("the store keeps tables nested at most 32 deep") end
  local inner = indent .. "  "
  for key, entry in pairs(value) do
    if type(key) == "table" then error("a key in the store cannot be a table") end
    entries[#entries + 1] = ("%s[%s] = %s,\n"):format(inner, text_of(key, inner), text_of(entry, inner))
  end
  return "{\n" .. table.concat(entries) .. indent .. "}"
end

local function file_text(values) return ("-- vitrine store %d\nreturn %s\n"):format(version, text_of(values, "")) end

local values, path, written, last_failure

local function read_values(text)
  local at = 1
  local function refuse(what)
    error(("line:%d: %s"):format(select(2, text:sub(1, at):gsub("\n", "")) + 1, what), 0)
  end
  local function take(pattern)
    repeat
      at = text:match("^%s*()", at)
      local after_comment = text:match("^%-%-[^\n]*()", at)
      at = after_comment or at
    until not after_comment
    local found, after = text:match("^(" .. pattern .. ")()", at)
    at = after or at
    return found
  end
  local function expect(pattern) return take(pattern) or refuse("expected " .. pattern:gsub("%%", "")) end

  -- Lua itself undoes the escapes, and is given nothing but the one string.
  local function read_string(quote)
    local first = at - 1
    repeat
      local found = text:find("[\\" .. quote .. "]", at) or refuse("a string is not closed")
      local closed = text:sub(found, found) == quote
      at = found + (closed and 1 or 2)
    until closed
    return (load("return " .. text:sub(first, at - 1), "=", "t", {}) or refuse("a string is malformed"))()
  end

  local function read_value(depth)
    if depth > 40 then refuse("tables are nested too deep") end
    local quote = take("[\"']")
    if quote then return read_string(quote) end
    if take("{") then
      local found, count = {}, 0
      while not take("}") do
        local key = take("[%a_][%w_]*%s*=")
        if key then
          key = key:match("[%w_]+")
        elseif take("%[") then
          key = read_value(depth + 1)
          expect("%]%s*=")
        else
          count = count + 1
          key = count
        end
        found[key] = read_value(depth + 1)
        if not take("[,;]") and expect("}") then break end
      end
      return found
    end
    if take("%(0/0%)") then return 0 / 0 end
    local word = take("[%w.+-]+") or refuse("expected a value")
    if word == "true" or word == "false" then return word == "true" end
    if not constructors[word] then return tonumber(word) or refuse(word .. " is not a value") end
    local arguments = {}
    expect("%(")
    repeat arguments[#arguments + 1] = read_value(depth + 1) until not take(",")
    expect("%)")
    return constructors[word](table.unpack(arguments))
  end

  expect("return")
  local found = read_value(0)
  if take(".") then refuse("there is more after the table") end
  return found
end

-- Release 1.0 wrote numbers as the game's locale had it: `["volume"] = 0,5,` and `vec2(0,5, 1,0)`.
-- Only lines in exactly its layout are mended, since a hand may write `{1,2}`.
local function with_decimal_points(line)
  local key, value = line:match("^(  +%[.*%] = )(.*)$")
  if not key then return line end
  local name, arguments = value:match("^(%w+)%((.*)%),$")
  if name and select(2, arguments:gsub(", ", "")) + 1 == ({ vec2 = 2, vec3 = 3, color = 4 })[name] then
    value = value:gsub("(%d),(%d)", "%1.%2")
  end
  return key:gsub("^( +%[%-?%d+),(%d[%de+-]*%] = )$", "%1.%2") .. value:gsub("^(%-?%d+),(%d[%de+-]*,)$", "%1.%2")
end

local function parse(text)
  if not text:find("^%-%- vitrine store %d") then error("it does not start with -- vitrine store", 0) end
  local found = read_values((text:gsub("[^\r\n]+", with_decimal_points)))
  if type(found) ~= "table" then error("it holds no table", 0) end
  return found, file_text(found)
end

-- Whatever goes wrong, the game goes on, and a file that was not understood is not lost.
local function open()
  values = {}
  local opened, where, text = pcall(native.read_store)
  if not opened then return warn(where .. "; the store keeps nothing from this run") end
  if not text then
    path = where
  elseif (tonumber(text:match("^%-%- vitrine store (%d+)")) or 0) > version then
    warn(where .. " is from a newer version of the game; the store keeps nothing from this run")
  else
    local parsed, found, canonical = pcall(parse, text)
    if parsed then
      values, path, written = found, where, canonical
    elseif pcall(native.write_store, where .. ".damaged", text) then
      path = where
      warn(("%s is damaged (%s); the store starts empty, and the old text is in %s.damaged"):format(where, found, where))
    else
      warn(("%s is damaged (%s); the store keeps nothing from this run"):format(where, found))
    end
  end
end

local function prepare(key)
  if type(key) ~= "string" then error("the store's keys are strings, not a " .. type(key)) end
  if not values then open() end
end

store = {}

function store.get(key, default)
  prepare(key)
  if values[key] == nil then return default end
  return copy(values[key])
end

function store.set(key, value)
  prepare(key)
  value = copy(value)
  if value ~= nil then text_of(value, "  ") end
  values[key] = value
  if not path then return false end
  local text = file_text(values)
  if text == written then return true end
  local saved, failure = pcall(native.write_store, path, text)
  if saved then written = text elseif failure ~= last_failure then warn(failure) end
  last_failure = failure
  return saved
end
