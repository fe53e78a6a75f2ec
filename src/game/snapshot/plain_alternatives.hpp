// Captures a column of variants without a branch on which alternative each row holds, which a
// processor could not predict. Only plain values are copied in this way.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "game/snapshot/copy_plan.hpp"

namespace vitrine::detail {

class PlainAlternatives {
 public:
  static constexpr std::size_t most_rows = 256;

  struct Rows {
    std::array<std::uint8_t, most_rows> indices{};
    std::size_t count = 0;

    [[nodiscard]] std::span<const std::uint8_t> list() const { return {indices.data(), count}; }
  };

  // Nothing unless it is a small std::variant.
  [[nodiscard]] static std::optional<PlainAlternatives> of(const HeapCopy& variant);

  // Returns the rows that it has not done, whose records it sets to zero.
  Rows copy(const std::byte* variants, std::size_t object_stride, std::byte* records,
            std::size_t record_stride, std::size_t count) const;

 private:
  template <std::size_t WordSize, std::size_t Size>
  Rows copy_words(const std::byte* variants, std::size_t object_stride, std::byte* records,
                  std::size_t record_stride, std::size_t count) const;

  std::size_t index_offset_ = 0;
  std::size_t object_size_ = 0;
  std::size_t record_size_ = 0;
  // For each alternative, and then for none: a record of the bits to keep, and one of its flag.
  std::vector<std::byte> patterns_;
  std::vector<std::uint8_t> is_left_;
};

}  // namespace vitrine::detail
