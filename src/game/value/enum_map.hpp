// Turns the values of an enum as it was into values of the enum as it is, by name.
#pragma once

#include <vitrine/type_info.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/number.hpp"

namespace vitrine::value {

class EnumMap {
 public:
  // `old` is of an enum with the integer `kind`. Its names and `live` must outlive the map.
  EnumMap(std::vector<EnumeratorInfo> old, Kind kind, const TypeInfo& live);

  [[nodiscard]] bool keeps_all_numbers() const { return keeps_all_numbers_; }

  // Flags go one by one, and another value without a name keeps its number. Empty if a name that
  // it needs has gone, or if its number may have come to mean something else.
  [[nodiscard]] std::optional<Number> live_value(Number old) const;

  // For a value that has none: the rest of a sentence that starts with its field.
  [[nodiscard]] std::string why_lost(Number old) const;

 private:
  void match_hidden_names();
  [[nodiscard]] std::optional<Number> unnamed_value(Number old) const;
  [[nodiscard]] bool is_new_name_at(std::uint64_t value) const;

  std::vector<EnumeratorInfo> old_;
  Kind kind_;
  const TypeInfo* live_;
  // Each named old value, and the live value of its name.
  std::unordered_map<std::uint64_t, std::optional<std::uint64_t>> forward_;
  // Each named live value, and the old value of its name.
  std::unordered_map<std::uint64_t, std::optional<std::uint64_t>> backward_;
  bool keeps_all_numbers_ = true;
};

}  // namespace vitrine::value
