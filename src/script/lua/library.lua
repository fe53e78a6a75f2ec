-- Lua's own library, changed where it would differ from run to run or escape the time limit.
local native = ...
local type, next, error, rawget, select = type, next, error, rawget, select
local raw_pairs, raw_sort, raw_load, raw_xpcall = pairs, table.sort, load, xpcall
local raw_setmetatable, getmetatable = setmetatable, getmetatable

dofile, loadfile, string.dump = nil, nil, nil

function load(text, name, _, ...) return raw_load(text, name, "t", ...) end

-- Lua runs finalisers, and the handler of an error raised by a hook, with hooks off.
function setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("__gc is not available; use an on_remove observer")
  end
  return raw_setmetatable(object, metatable)
end

function xpcall(body, handler, ...) return raw_xpcall(body, native.unless_interrupted(handler), ...) end

local create, resume, close, watched = coroutine.create, coroutine.resume, coroutine.close, native.watched
function coroutine.resume(thread, ...) return watched(resume, thread, ...) end
function coroutine.close(thread) return watched(close, thread) end

local function unwrap(succeeded, ...)
  if not succeeded then error((...), 0) end
  return ...
end

function coroutine.wrap(body)
  local thread = create(body)
  return function(...) return unwrap(watched(resume, thread, ...)) end
end

-- Lua's own order depends on addresses.
local rank = { number = 1, string = 2, boolean = 3, userdata = 4 }

local function key_order(a, b)
  local kind = type(a)
  if kind ~= type(b) then return rank[kind] < rank[type(b)] end
  if kind == "boolean" then return b and not a end
  return a < b
end

function pairs(object)
  local metatable = getmetatable(object)
  if type(object) ~= "table" or (type(metatable) == "table" and metatable.__pairs) then
    return raw_pairs(object)
  end
  local keys, others, count, in_order = {}, {}, 0, true
  for key in next, object do
    if rank[type(key)] and getmetatable(key) ~= false then
      count = count + 1
      keys[count] = key
      in_order = in_order and key == count
    else
      others[#others + 1] = key
    end
  end
  if not in_order then raw_sort(keys, key_order) end
  table.move(others, 1, #others, count + 1, keys)
  local at = 0
  return function()
    while true do
      at = at + 1
      local key = keys[at]
      if key == nil then return nil end
      local value = rawget(object, key)
      if value ~= nil then return key, value end
    end
  end, object, nil
end

function native.Reference.__pairs(reference)
  local keys = pairs(native.copy(reference))
  return function()
    local key = keys()
    if key ~= nil then return key, reference[key] end
  end
end

-- An element of a component's list is a reference to a place, which the next one moves into.
local remove = table.remove

function table.remove(list, at)
  if type(list) ~= "userdata" then return remove(list, at) end
  local removed = native.copy(list[at or #list])
  remove(list, at)
  return removed
end

local function ascending(a, b) return a < b end

-- A merge sort. Lua's own picks pivots by the clock, so ties could come out either way.
function table.sort(list, less)
  less = less or ascending
  local count = #list
  local from = type(list) == "table" and table.move(list, 1, count, 1, {}) or native.copy(list)
  local to, width = {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local middle, stop = math.min(first + width, count + 1), math.min(first + 2 * width, count + 1)
      local left, right = first, middle
      for at = first, stop - 1 do
        if left < middle and (right >= stop or not less(from[right], from[left])) then
          to[at], left = from[left], left + 1
        else
          to[at], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  table.move(from, 1, count, 1, list)
end

local bits = native.random_bits

function math.random(low, high)
  if not low then return bits() / 0x100000000 end
  if not high then low, high = 1, low end
  local span = math.tointeger(high - low + 1)
  if not span or span < 1 then error("random needs whole numbers, the lower one first") end
  return math.tointeger(low) + (bits() << 31 ~ bits()) % span
end

function math.randomseed() error("the game seeds the random numbers; run it with --seed") end
function math.clamp(value, low, high) return math.max(low, math.min(high, value)) end
function math.lerp(from, to, share) return from + (to - from) * share end

local function joined(...)
  local texts = {}
  for at = 1, select("#", ...) do texts[at] = tostring((select(at, ...))) end
  return table.concat(texts, "\t")
end

log = {}
for level, name in ipairs { "info", "warning", "error" } do
  log[name] = function(...) native.log(level - 1, joined(...)) end
end
print = log.info
