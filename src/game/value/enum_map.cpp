#include "game/value/enum_map.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "game/value/enumerators.hpp"

namespace vitrine::value {
namespace {

std::uint64_t bits_of(const EnumeratorInfo& one) { return static_cast<std::uint64_t>(one.value); }

// The values whose names every release has stored.
bool was_always_searched(std::uint64_t value) {
  return value + 16 < 16 + 256 || std::has_single_bit(value);
}

template <class Map>
std::vector<std::int64_t> sorted_values(const Map& map) {
  std::vector<std::int64_t> values;
  for (const auto& entry : map) values.push_back(static_cast<std::int64_t>(entry.first));
  std::sort(values.begin(), values.end());
  return values;
}

}  // namespace

EnumMap::EnumMap(std::vector<EnumeratorInfo> old, Kind kind, const TypeInfo& live)
    : old_(std::move(old)), kind_(kind), live_(&live) {
  std::unordered_map<std::string_view, std::uint64_t> live_values;
  for (const EnumeratorInfo& one : live.enumerators) {
    live_values.emplace(one.name, bits_of(one));
    backward_.try_emplace(bits_of(one));
  }
  for (EnumeratorInfo& one : old_) {
    one.value = static_cast<std::int64_t>(truncated(kind, bits_of(one)).bits());
    std::optional<std::uint64_t>& now = forward_[bits_of(one)];
    const auto found = live_values.find(one.name);
    if (now || found == live_values.end()) continue;
    now = found->second;
    backward_[found->second] = bits_of(one);
  }
  if (live.may_hide_names) match_hidden_names();
  keeps_all_numbers_ = std::all_of(forward_.begin(), forward_.end(),
                                   [](const auto& pair) { return pair.second == pair.first; });
}

// A compiler shows one name for each value, so after `first_weapon, sword = first_weapon` it seems
// that `sword` has gone. A new name stands for a missing one where it has taken its very place:
// between the same neighbours, with no other newcomer beside it.
void EnumMap::match_hidden_names() {
  const auto stretches = [](const auto& map, auto neighbour_of) {
    std::map<std::optional<std::uint64_t>, std::vector<std::uint64_t>> after;
    std::optional<std::uint64_t> neighbour;
    for (const std::int64_t number : sorted_values(map)) {
      const auto value = static_cast<std::uint64_t>(number);
      if (const std::optional<std::uint64_t> other = map.at(value)) {
        neighbour = neighbour_of(value, *other);
      } else {
        after[neighbour].push_back(value);
      }
    }
    return after;
  };
  // Both are listed by the old value of the name before them.
  const auto missing = stretches(forward_, [](std::uint64_t old, std::uint64_t) { return old; });
  auto fresh = stretches(backward_, [](std::uint64_t, std::uint64_t old) { return old; });
  for (const auto& [neighbour, olds] : missing) {
    const std::vector<std::uint64_t>& news = fresh[neighbour];
    const std::uint64_t shift = neighbour ? *forward_[*neighbour] - *neighbour : 0;
    const auto in_place = [&](std::uint64_t old, std::uint64_t now) { return old + shift == now; };
    if (!std::equal(olds.begin(), olds.end(), news.begin(), news.end(), in_place)) continue;
    for (const std::uint64_t old : olds) {
      forward_[old] = old + shift;
      backward_[old + shift] = old;
    }
  }
}

std::optional<Number> EnumMap::live_value(Number old) const {
  const auto named = forward_.find(old.bits());
  if (named == forward_.end()) return unnamed_value(old);
  if (!named->second) return std::nullopt;
  return truncated(live_->element->kind, *named->second);
}

bool EnumMap::is_new_name_at(std::uint64_t value) const {
  const auto found = backward_.find(value);
  return found != backward_.end() && !found->second;
}

std::optional<Number> EnumMap::unnamed_value(Number old) const {
  const std::uint64_t value = old.bits();
  if (value == 0) return old;
  const auto flags = flags_in(old_, size_of(kind_), value);
  // Release 1.0 stored no name for most large values, so this may be one that it did not see.
  const bool maybe_unseen = live_->may_hide_names && !was_always_searched(value);
  if (flags.empty() || (maybe_unseen && is_new_name_at(value))) {
    // Its number holds, unless it counts on from a name that has moved.
    std::uint64_t start = value;
    while (maybe_unseen && is_new_name_at(start)) --start;
    const auto moved = backward_.find(start);
    if (moved != backward_.end() && moved->second && *moved->second != start) return std::nullopt;
    return old;
  }
  std::uint64_t result = 0;
  for (const EnumeratorInfo* flag : flags) {
    const std::optional<std::uint64_t> now = forward_.at(bits_of(*flag));
    // A list that counts on from it shows that it is no flag.
    if (!now || (maybe_unseen && bits_of(*flag) > 255 && is_new_name_at(*now + 1) &&
                 !std::has_single_bit(*now + 1)))
      return std::nullopt;
    result |= *now;
  }
  return truncated(live_->element->kind, result);
}

std::string EnumMap::why_lost(Number old) const {
  const std::string type(live_->name);
  const auto named = std::find_if(old_.begin(), old_.end(),
                                  [&](const auto& one) { return bits_of(one) == old.bits(); });
  if (named != old_.end()) {
    return " is " + std::string(named->name) + ", which is no longer in " + type +
           hidden_name_advice(*live_, named->name);
  }
  for (const auto* flag : flags_in(old_, size_of(kind_), old.bits())) {
    if (forward_.at(bits_of(*flag))) continue;
    return " has the flag " + std::string(flag->name) + ", which is no longer in " + type +
           hidden_name_advice(*live_, flag->name);
  }
  return " is " + number_text(old) + ", which was stored without a name, and " + type +
         " has been renumbered there; load it with the old numbers once, and save it again";
}

}  // namespace vitrine::value
