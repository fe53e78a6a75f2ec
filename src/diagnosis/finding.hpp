// What the doctor reports (docs/time-travel.md).
#pragma once

#include <vitrine/entity.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vitrine::diagnosis {

// The gravest first.
enum class FindingKind : std::uint8_t {
  nan,
  infinity,
  dead_reference,
  accidental_match,
  undeclared_order,
  growing_population,
  unmatched_system,
  churn,
  archetype_explosion,
  padding,
};

// Scripts depend on these.
inline constexpr std::array<std::string_view, 10> finding_kind_names{"nan",
                                                                     "infinity",
                                                                     "dead_reference",
                                                                     "accidental_match",
                                                                     "undeclared_order",
                                                                     "growing_population",
                                                                     "unmatched_system",
                                                                     "churn",
                                                                     "archetype_explosion",
                                                                     "padding"};

[[nodiscard]] constexpr std::string_view name_of(FindingKind kind) {
  return finding_kind_names[static_cast<std::size_t>(kind)];
}

struct Finding {
  FindingKind kind = FindingKind::nan;
  std::string subject;  // The component, type, population or system that it is about.
  std::string message;  // The evidence, in whole sentences.
  std::string cure;

  // Where to look, as far as each applies.
  std::optional<std::uint64_t> frame;
  Entity entity;
  std::string system;
  std::string field;  // for View::find_field() and field_history()
  std::string query;  // picks the entities concerned, in `frame`
};

}  // namespace vitrine::diagnosis
