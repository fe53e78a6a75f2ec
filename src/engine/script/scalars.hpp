// Numbers, booleans and entities between memory and Lua's stack. Systems' loops inline these.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/type_info.hpp>

#include <lua.hpp>

#include <bit>
#include <cstdint>

#include "game/value/conversion.hpp"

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

// An enum or a char may also be set with text, which these two functions do not take.
constexpr bool is_plain_scalar(Kind kind) {
  return is_scalar(kind) && kind != Kind::enumeration && kind != Kind::character;
}

inline void push_scalar(lua_State* lua, Kind kind, const void* source) {
  using detail::load_bytes;
  if (kind == Kind::float32) return lua_pushnumber(lua, load_bytes<float>(source));
  if (kind == Kind::float64) return lua_pushnumber(lua, load_bytes<double>(source));
  if (kind == Kind::boolean) return lua_pushboolean(lua, load_bytes<std::uint8_t>(source));
  if (kind == Kind::entity) return push_entity(lua, load_bytes<Entity>(source));
  lua_pushinteger(lua, static_cast<lua_Integer>(value::load_number(kind, source).bits()));
}

// False, with nothing written, if the value does not fit.
inline bool store_scalar(lua_State* lua, int index, Kind kind, void* target) {
  int is_number = 0;
  if (is_floating(kind)) {
    const Number number(lua_tonumberx(lua, index, &is_number));
    // With the kind spelled out, the compiler keeps only its branch.
    return is_number != 0 &&
           (kind == Kind::float32 ? value::store_number(Kind::float32, number, target)
                                  : value::store_number(Kind::float64, number, target));
  }
  if (kind == Kind::boolean) {
    return lua_isboolean(lua, index) &&
           value::store_number(kind, Number(lua_toboolean(lua, index)), target);
  }
  if (kind == Kind::entity) {
    const bool is_entity = lua_islightuserdata(lua, index) || lua_isnil(lua, index);
    if (is_entity) detail::store_bytes(target, to_entity(lua, index));
    return is_entity;
  }
  const lua_Integer integer = lua_tointegerx(lua, index, &is_number);
  // Lua's integers stand for all 64 bits of a uint64.
  return is_number != 0 &&
         value::store_number(kind == Kind::uint64 ? Kind::int64 : kind, Number(integer), target);
}

}  // namespace vitrine::script
