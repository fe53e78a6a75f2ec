-- vec2, vec3 and color. The same operators and functions work on a reference to a component's vector.
local native = ...
local type, setmetatable, error, sqrt, copy = type, setmetatable, error, math.sqrt, native.copy
local coordinates = native.coordinates

local Vec2, Vec3, Color = { __name = "Vec2" }, { __name = "Vec3" }, { __name = "Color" }
native.metatables.Vec2, native.metatables.Vec3, native.metatables.Color = Vec2, Vec3, Color

local function make(x, y, z)
  if z then return setmetatable({ x = x, y = y, z = z }, Vec3) end
  return setmetatable({ x = x, y = y }, Vec2)
end

-- z is nil for a vec2 and for a number.
local function parts(v)
  local kind = type(v)
  if kind == "number" then return v, v, nil, v end
  if kind == "userdata" then
    local x, y, z = coordinates(v)
    if x then return x, y, z, z or 0 end
  end
  if type(v) ~= "table" or not v.x then error("expected a vector or a number") end
  return v.x, v.y, v.z, v.z or 0
end

function vec2(x, y)
  if x and type(x) ~= "number" then x, y = parts(x) end
  return make(x or 0, y or x or 0)
end

function vec3(x, y, z)
  if x and type(x) ~= "number" then
    local own_x, own_y, own_z = parts(x)
    return make(own_x, own_y, y or own_z or 0)
  end
  if not y then return make(x or 0, x or 0, x or 0) end
  return make(x, y, z or 0)
end

function color(r, g, b, a)
  if type(r) == "string" then
    local digits = r:match("^#(%x%x%x%x%x%x)$") or r:match("^#(%x%x%x%x%x%x%x%x)$")
    if not digits then error('a colour is "#rrggbb" or "#rrggbbaa", not "' .. r .. '"') end
    local function part(at) return (tonumber(digits:sub(at, at + 1), 16) or 255) / 255 end
    r, g, b, a = part(1), part(3), part(5), g or part(7)
  end
  r = r or 1
  return setmetatable({ r = r, g = g or r, b = b or r, a = a or 1 }, Color)
end

local shared = {}

local function operator(apply)
  return function(a, b)
    local ax, ay, a_deep, az = parts(a)
    local bx, by, b_deep, bz = parts(b)
    return make(apply(ax, bx), apply(ay, by), (a_deep or b_deep) and apply(az, bz))
  end
end

shared.__add = operator(function(a, b) return a + b end)
shared.__sub = operator(function(a, b) return a - b end)
shared.__mul = operator(function(a, b) return a * b end)
shared.__div = operator(function(a, b) return a / b end)
function shared.__unm(v) return v * -1 end

local methods = {}

function methods.dot(a, b)
  local ax, ay, _, az = parts(a)
  local bx, by, _, bz = parts(b)
  return ax * bx + ay * by + az * bz
end

function methods.cross(a, b)
  local ax, ay, _, az = parts(a)
  local bx, by, _, bz = parts(b)
  return make(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
end

function methods.length(v) return sqrt(methods.dot(v, v)) end
function methods.distance(a, b) return methods.length(a - b) end
function methods.lerp(a, b, share) return a + (b - a) * share end

function methods.normalized(v)
  local length = methods.length(v)
  return v * (length > 0 and 1 / length or 0)
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in next, a do
    if not same(value, rawget(b, key)) then return false end
  end
  for key in next, b do
    if rawget(a, key) == nil then return false end
  end
  return true
end

for _, metatable in ipairs { Vec2, Vec3, native.Reference } do
  for name, method in next, shared do metatable[name] = method end
end
for _, metatable in ipairs { Vec2, Vec3 } do
  for name, method in next, methods do metatable[name] = method end
  metatable.__index = methods
end
local function equal(a, b)
  local is_one_object = native.same_shared(a, b)
  if is_one_object ~= nil then return is_one_object end
  return same(copy(a), copy(b))
end
for _, metatable in ipairs { Vec2, Vec3, Color, native.Reference } do metatable.__eq = equal end
