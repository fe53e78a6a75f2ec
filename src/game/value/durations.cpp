#include "game/value/durations.hpp"

#include <charconv>
#include <limits>
#include <numeric>
#include <vector>

#include "game/reflect/signature_text.hpp"

namespace vitrine::value {
namespace {

constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();

std::vector<std::string_view> arguments_of(std::string_view type, std::string_view opening) {
  type = reflect::trimmed(type);
  if (!type.starts_with(opening)) return {};
  return reflect::split_list(type.substr(opening.size()));
}

// 0 if it is no number.
std::uint64_t number_in(std::string_view text) {
  text = reflect::trimmed(text);
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// From its counts to seconds.
std::optional<UnitChange> unit_of(std::string_view type) {
  const auto point = arguments_of(type, "std::chrono::time_point<");
  const auto duration = arguments_of(point.size() == 2 ? point[1] : type, "std::chrono::duration<");
  if (duration.empty()) return std::nullopt;
  if (duration.size() == 1) return UnitChange{};
  const auto ratio = arguments_of(duration[1], "std::ratio<");
  if (ratio.empty()) return std::nullopt;
  const UnitChange unit{number_in(ratio[0]), ratio.size() == 1 ? 1 : number_in(ratio[1])};
  return unit.times != 0 && unit.over != 0 ? std::optional(unit) : std::nullopt;
}

}  // namespace

std::optional<UnitChange> UnitChange::between(std::string_view old_type,
                                              std::string_view new_type) {
  if (old_type == new_type) return std::nullopt;
  const std::optional<UnitChange> from = unit_of(old_type);
  const std::optional<UnitChange> to = unit_of(new_type);
  if (!from || !to) return std::nullopt;
  const std::uint64_t above = std::gcd(from->times, to->times);
  const std::uint64_t below = std::gcd(from->over, to->over);
  const UnitChange change{from->times / above * (to->over / below),
                          from->over / below * (to->times / above)};
  if (change.times == change.over || change.times == 0 || change.over == 0) return std::nullopt;
  return change;
}

Number UnitChange::of(Number count) const {
  if (const std::optional<std::int64_t> whole = count.to<std::int64_t>()) {
    const std::uint64_t size =
        *whole < 0 ? 0 - static_cast<std::uint64_t>(*whole) : static_cast<std::uint64_t>(*whole);
    if (size % over == 0 && size / over <= largest / times) {
      const auto exact = static_cast<std::int64_t>(size / over * times);
      return Number(*whole < 0 ? -exact : exact);
    }
  }
  return Number(count.to_double() * static_cast<double>(times) / static_cast<double>(over));
}

}  // namespace vitrine::value
