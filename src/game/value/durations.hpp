// The std::chrono types store only a count, whose unit is in the type's name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/number.hpp"

namespace vitrine::value {

// What a count is multiplied by when its type changes, as from seconds to milliseconds.
struct UnitChange {
  std::uint64_t times = 1;
  std::uint64_t over = 1;

  // Nothing unless both are durations or time points, in different units.
  [[nodiscard]] static std::optional<UnitChange> between(std::string_view old_type,
                                                         std::string_view new_type);
  // An integer stays exact if it can.
  [[nodiscard]] Number of(Number count) const;
};

}  // namespace vitrine::value
