-- The globals that scripts get besides Lua's own. api.lua describes them.
local native = ...

for _, name in ipairs {
  "component", "resource", "relation", "event", "system", "on_add", "on_set", "on_remove", "prefab",
  "require", "spawn", "find", "query", "count", "send", "alive", "copy", "no_entity", "restoring",
} do
  _G[name] = native[name]
end

local Field, List, Choice = { __name = "field" }, { __name = "list" }, { __name = "choice" }
function field(default, hints) return setmetatable({ default = default, hints = hints }, Field) end
function list(example) return setmetatable({ example }, List) end
function choice(...) return setmetatable({ ... }, Choice) end

resources = setmetatable({}, { __index = native.read_resource, __newindex = native.write_resource })
time = setmetatable({}, {
  __index = native.read_time,
  __newindex = function() error("time cannot be set") end,
})

local Entity = native.Entity
function Entity.disable(entity) entity.Disabled = true end
function Entity.enable(entity) entity.Disabled = nil end
function Entity.related(entity, relation, target) return entity:relation(relation, target) ~= nil end

random = { integer = math.random }
local value = math.random
function random.value() return value() end
function random.range(low, high) return low + (high - low) * value() end
function random.chance(probability) return value() < probability end
function random.pick(items) return #items > 0 and items[value(#items)] or nil end

local function inside(make)
  while true do
    local point = make(random.range(-1, 1), random.range(-1, 1), random.range(-1, 1))
    local squared = point:dot(point)
    if squared <= 1 and squared > 0 then return point end
  end
end
function random.in_circle() return inside(vec2) end
function random.in_sphere() return inside(vec3) end
function random.on_circle() return inside(vec2):normalized() end
function random.on_sphere() return inside(vec3):normalized() end

local constructors = { Vec2 = "vec2(%g, %g)", Vec3 = "vec3(%g, %g, %g)" }

local function show(item, depth)
  if type(item) == "string" then return string.format("%q", item) end
  if getmetatable(item) == false then item = copy(item) end
  if type(item) ~= "table" then return tostring(item) end
  local metatable = getmetatable(item)
  local kind = type(metatable) == "table" and metatable.__name
  if constructors[kind] then return constructors[kind]:format(item.x, item.y, item.z) end
  if kind == "Color" then return ("color(%g, %g, %g, %g)"):format(item.r, item.g, item.b, item.a) end
  if depth > 4 then return "{...}" end
  local entries = {}
  for key, entry in pairs(item) do
    if #entries == 100 then
      entries[101] = "..."
      break
    end
    local label = key == #entries + 1 and "" or type(key) == "string" and key .. " = "
      or "[" .. tostring(key) .. "] = "
    entries[#entries + 1] = label .. show(entry, depth + 1)
  end
  return #entries == 0 and "{}" or "{ " .. table.concat(entries, ", ") .. " }"
end

local function text_of(item) return show(item, 1) end
native.Reference.__tostring = text_of
for _, metatable in next, native.metatables do metatable.__tostring = text_of end

local info = log.info
local function print_results(...)
  if select("#", ...) > 0 then info(native.joined(text_of, ", ", ...)) end
end

local load = load
function native.evaluate(text)
  local chunk, problem = load("return " .. text, "=prompt")
  if not chunk then chunk, problem = load(text, "=prompt") end
  if not chunk then error((problem:gsub("^prompt:%d+: ", "")), 0) end
  print_results(chunk())
end
