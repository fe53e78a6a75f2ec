// A compiler names an enumerator only when given its value, so values are tried: all from -128 to
// 1023, and beyond those the round ones. Where a list counts on from one, its run is tried too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace vitrine::detail {

inline constexpr std::uint64_t enum_run_length = 256;
inline constexpr std::size_t enum_round_count = 22 + 9 * 4 + 15 * 2 + 1;
constexpr std::uint64_t enum_round_value(std::size_t index) {
  constexpr std::uint64_t decimal[] = {1000, 10'000, 100'000, 1'000'000};
  if (index < 22) return std::uint64_t{1024} << index;
  if (index < 58) return decimal[(index - 22) / 9] * ((index - 22) % 9 + 1);
  if (index < 88) return (index < 73 ? 0x1000 : 0x10000) * ((index - 58) % 15 + 1);
  return std::uint64_t{0} - 1000;
}

constexpr std::size_t enum_candidate_count(std::size_t size) {
  return size == 1 ? 256 : 1024 + 128 + enum_round_count + 90 + 4 + (size == 8 ? 32 : 0);
}
constexpr std::uint64_t enum_candidate(std::size_t index) {
  if (index < 1024) return index;
  if (index < 1152) return std::uint64_t{1023} - index;
  index -= 1152;
  if (index < enum_round_count) return enum_round_value(index);
  index -= enum_round_count;
  if (index < 90) return 1100 + 100 * index;
  constexpr std::uint64_t limits[] = {0x7FFF, 0xFFFF, 0x7FFF'FFFF, 0xFFFF'FFFF};
  return index < 94 ? limits[index - 90] : std::uint64_t{1} << (index - 62);
}

template <std::uint64_t... Values>
struct EnumValues {};

// A class, so that the lists are worked out once for all enums of a size.
template <std::size_t Size>
struct EnumSearch {
  template <std::size_t... I>
  static EnumValues<enum_candidate(I)...> candidates(std::index_sequence<I...>);
  template <std::size_t... I>
  static EnumValues<(enum_round_value(I) + 1)...> seconds(std::index_sequence<I...>);

  using Candidates = decltype(candidates(std::make_index_sequence<enum_candidate_count(Size)>{}));
  using Seconds = decltype(seconds(std::make_index_sequence<enum_round_count>{}));
};

template <std::uint64_t First, std::size_t... I>
constexpr EnumValues<(First + I)...> enum_run(std::index_sequence<I...>) {
  return {};
}

}  // namespace vitrine::detail
