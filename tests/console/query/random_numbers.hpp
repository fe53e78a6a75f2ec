#pragma once

#include <array>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

namespace vitrine::analysis {

// A mix of the type's limits, small numbers that repeat, and random bits.
template <class T>
std::vector<T> random_numbers(std::size_t count, std::uint64_t seed) {
  using Limits = std::numeric_limits<T>;
  const std::array<T, 7> edges{Limits::lowest(),
                               Limits::max(),
                               Limits::infinity(),
                               Limits::quiet_NaN(),
                               Limits::denorm_min(),
                               static_cast<T>(-T{}),
                               static_cast<T>(-Limits::infinity())};
  std::mt19937_64 random(seed);
  std::vector<T> numbers(count);
  for (T& number : numbers) {
    const std::uint64_t bits = random();
    std::memcpy(&number, &bits, sizeof number);
    const std::uint64_t choice = random() % 4;
    if (choice == 0) number = edges[bits % edges.size()];
    if (choice == 1) number = static_cast<T>(static_cast<int>(bits % 7) - 3);
  }
  return numbers;
}

}  // namespace vitrine::analysis
