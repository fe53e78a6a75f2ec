#pragma once

#include <vitrine/reflect.hpp>

#include <algorithm>

namespace vitrine {

// As it is spelled in the source. The command line prints these, and scripts depend on them.
template <class Enum>
  requires std::is_enum_v<Enum>
[[nodiscard]] std::string_view name_of(Enum value) {
  const auto all = type_of<Enum>().enumerators;
  return std::ranges::find(all, static_cast<std::int64_t>(value), &EnumeratorInfo::value)->name;
}

}  // namespace vitrine
