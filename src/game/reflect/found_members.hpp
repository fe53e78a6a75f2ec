// Makes fields of the members that a compiler has found in a class.
#pragma once

#include <vitrine/detail/type_builder.hpp>

#include "game/reflect/type_record.hpp"

#include <span>

namespace vitrine::reflect {

// A member whose type has been described.
struct PlacedMember {
  std::string_view name;
  const TypeInfo* type = nullptr;
  std::size_t first_bit = 0;
  std::size_t bits = 0;  // Of a bit-field.

  [[nodiscard]] std::size_t end_bit() const {
    return first_bit + (bits != 0 ? bits : 8 * type->size);
  }
};

// All or nothing, since a save would lose the members that were left out. False, with nothing
// changed, unless each is sure to hold a value of its type.
bool take_members(detail::TypeRecord& record, std::span<const PlacedMember> members);

}  // namespace vitrine::reflect
