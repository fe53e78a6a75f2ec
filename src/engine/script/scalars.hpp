// Numbers, booleans and entities between memory and Lua's stack. Systems' loops inline these.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/type_info.hpp>

#include <lua.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

namespace vitrine::script {

// An entity is a light userdata that holds its handle: it costs no memory, equals itself, and can
// be a table's key.
static_assert(sizeof(void*) == sizeof(Entity), "scripts need 64-bit pointers");

inline void push_entity(lua_State* lua, Entity entity) {
  entity ? lua_pushlightuserdata(lua, std::bit_cast<void*>(entity.bits())) : lua_pushnil(lua);
}

inline Entity to_entity(lua_State* lua, int index) {
  if (!lua_islightuserdata(lua, index)) return {};
  return Entity::from_bits(std::bit_cast<std::uint64_t>(lua_touserdata(lua, index)));
}

constexpr bool is_scalar(Kind kind) {
  return (kind >= Kind::boolean && kind <= Kind::float64) || kind == Kind::entity;
}

template <class T>
T load_as(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
bool store_as(void* target, T value) {
  std::memcpy(target, &value, sizeof value);
  return true;
}

// Calls visit with a zero of the integer's type. Lua's integers stand for all 64 bits of a uint64.
template <class F>
auto with_integer_type(Kind kind, F visit) {
  switch (kind) {
    case Kind::character:
    case Kind::uint8:
      return visit(std::uint8_t{});
    case Kind::int8:
      return visit(std::int8_t{});
    case Kind::int16:
      return visit(std::int16_t{});
    case Kind::uint16:
      return visit(std::uint16_t{});
    case Kind::int32:
      return visit(std::int32_t{});
    case Kind::uint32:
      return visit(std::uint32_t{});
    default:
      return visit(std::int64_t{});
  }
}

inline lua_Integer load_integer(Kind kind, const void* source) {
  return with_integer_type(kind,
                           [&](auto zero) { return lua_Integer{load_as<decltype(zero)>(source)}; });
}

inline bool store_integer(Kind kind, void* target, lua_Integer value) {
  return with_integer_type(kind, [&](auto zero) {
    using Integer = decltype(zero);
    return std::in_range<Integer>(value) && store_as(target, static_cast<Integer>(value));
  });
}

inline void push_scalar(lua_State* lua, Kind kind, const void* source) {
  if (kind == Kind::float32) return lua_pushnumber(lua, load_as<float>(source));
  if (kind == Kind::float64) return lua_pushnumber(lua, load_as<double>(source));
  if (kind == Kind::boolean) return lua_pushboolean(lua, load_as<std::uint8_t>(source));
  if (kind == Kind::entity) return push_entity(lua, load_as<Entity>(source));
  lua_pushinteger(lua, load_integer(kind, source));
}

// False, with nothing written, if the value does not fit.
inline bool store_scalar(lua_State* lua, int index, Kind kind, void* target) {
  int fits = 0;
  if (kind == Kind::float32 || kind == Kind::float64) {
    const double number = lua_tonumberx(lua, index, &fits);
    return fits != 0 && (kind == Kind::float32 ? store_as(target, static_cast<float>(number))
                                               : store_as(target, number));
  }
  if (kind == Kind::boolean)
    return lua_isboolean(lua, index) && store_as(target, lua_toboolean(lua, index) != 0);
  if (kind == Kind::entity) {
    return (lua_islightuserdata(lua, index) || lua_isnil(lua, index)) &&
           store_as(target, to_entity(lua, index));
  }
  const lua_Integer integer = lua_tointegerx(lua, index, &fits);
  return fits != 0 && store_integer(kind, target, integer);
}

}  // namespace vitrine::script
