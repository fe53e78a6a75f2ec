-- Lua's own library, changed where it would differ from run to run or escape the time limit.
local native = ...
local type, next, error, rawget, rawequal, select = type, next, error, rawget, rawequal, select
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
  local keys, at = native.keys(reference), 0
  return function()
    while true do
      at = at + 1
      local key = keys[at]
      if key == nil then return nil end
      local value = reference[key]
      if value ~= nil then return key, value end
    end
  end
end

-- The elements of a component's list are references to places, so Lua's own functions would
-- overwrite some before they have read them.
local remove, move, copy = table.remove, table.move, native.copy

function table.remove(list, at)
  if type(list) ~= "userdata" then return remove(list, at) end
  local count = #list
  at = at or count
  if at == count + 1 or (count == 0 and at == 0) then
    native.require_list(list)
    return nil
  end
  local removed, has_pointers = native.shift(list, at)
  if has_pointers then removed = list[count] end
  list[count] = nil
  return removed
end

function table.move(from, first, last, to, target)
  if type(target or from) ~= "userdata" then return move(from, first, last, to, target) end
  local count = last - first + 1
  local values = move(from, first, last, 1, {})
  for at = 1, count do values[at] = native.keep(values[at]) end
  return move(values, 1, count, to, target or from)
end

local function ascending(a, b) return a < b end

-- Two items of which the first is less, if it finds any. An item with a NaN key is never one of them.
local function ordered_pair(items, count, less)
  for first = 1, count, (count + 7) // 8 do
    local item = items[first]
    for at = 1, count do
      if at ~= first then
        if less(item, items[at]) then return item, items[at], true end
        if less(items[at], item) then return items[at], item, true end
      end
    end
  end
end

-- One NaN key would disorder all the others. Only such an item is neither above the lower of two
-- items nor below the higher. Moves them to the end, and returns how many come before.
local function put_unordered_last(items, count, less)
  if count < 2 then return count end
  local low, high, found = ordered_pair(items, count, less)
  if not found then return count end
  local unordered, ordered = {}, 0
  for at = 1, count do
    local item = items[at]
    if rawequal(item, low) or rawequal(item, high) or less(low, item) or less(item, high) then
      ordered = ordered + 1
      items[ordered] = item
    else
      unordered[at - ordered] = item
    end
  end
  move(unordered, 1, count - ordered, ordered + 1, items)
  return ordered
end

-- A merge sort. Lua's own picks pivots by the clock, so ties could come out either way.
local function sorted(from, all, less)
  local count = put_unordered_last(from, all, less)
  local to, width = move(from, 1, all, 1, {}), 1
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
  return from
end

function table.sort(list, less)
  less = less or ascending
  local count = #list
  if type(list) == "table" then
    move(sorted(move(list, 1, count, 1, {}), count, less), 1, count, 1, list)
    return
  end
  native.require_list(list)
  local values, places = copy(list), {}
  for at = 1, count do places[at] = at end
  native.reorder(list, sorted(places, count, function(a, b) return less(values[a], values[b]) end))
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

function native.joined(text_of, separator, ...)
  local texts = {}
  for at = 1, select("#", ...) do texts[at] = text_of((select(at, ...))) end
  return table.concat(texts, separator)
end

log = {}
for level, name in ipairs { "info", "warning", "error" } do
  log[name] = function(...) native.log(level, native.joined(tostring, "\t", ...)) end
end
print = log.info
