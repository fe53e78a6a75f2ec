// For running a class's code on memory that holds no real object.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/bytes.hpp"

namespace vitrine::detail {

inline std::byte* aligned_up(std::byte* address, std::size_t alignment) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  return address + (round_up_to(number, alignment) - number);
}

// Stands in for a virtual table, by which every virtual base lies at the same distance.
class BaseTable {
 public:
  static constexpr std::size_t page = 4096;

  BaseTable(std::size_t distance, std::size_t place_in_page) : bytes_(2 * (reach + page)) {
    middle_ = aligned_up(bytes_.data() + reach, page) + place_in_page;
    const auto entry = static_cast<Entry>(distance);
    for (std::byte* at = middle_ - reach; at < middle_ + reach; at += sizeof(entry))
      std::memcpy(at, &entry, sizeof(entry));
  }

  void point_from(std::byte* word) const { std::memcpy(word, &middle_, sizeof(middle_)); }

 private:
#if defined(_MSC_VER)
  using Entry = std::int32_t;
#else
  using Entry = std::ptrdiff_t;
#endif
  static constexpr std::size_t reach = 8 * page;

  std::vector<std::byte> bytes_;
  std::byte* middle_ = nullptr;
};

}  // namespace vitrine::detail
