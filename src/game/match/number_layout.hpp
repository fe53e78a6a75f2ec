// How a number is stored, and its key: an unsigned integer of the same width that orders as the
// numbers do. With keys, one range test serves every comparison of every type, and one radix sort
// every column. The keys of NaNs lie outside those of -inf and inf.
#pragma once

#include <vitrine/schema.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "game/match/value.hpp"

namespace vitrine::analysis {

struct NumberLayout {
  enum class Form : std::uint8_t { natural, integer, real };

  Form form = Form::natural;
  std::uint32_t width = 4;   // bytes: 1, 2, 4 or 8
  std::uint32_t offset = 0;  // within the value's record

  // Of a string, a vector or an optional.
  [[nodiscard]] static constexpr NumberLayout of_size() {
    return {Form::natural, 4, offsetof(HeapRange, count)};
  }
  // Of a type that is_numeric().
  [[nodiscard]] static std::optional<NumberLayout> of(const Schema& schema, TypeIndex type);
  // The same, or else a vector's size.
  [[nodiscard]] static std::optional<NumberLayout> measuring(const Schema& schema, TypeIndex type);

  [[nodiscard]] std::uint64_t sign_bit() const { return std::uint64_t{1} << (width * 8 - 1); }
  [[nodiscard]] std::uint64_t all_bits() const { return sign_bit() | (sign_bit() - 1); }

  [[nodiscard]] std::uint64_t bits(const std::byte* record) const {
    record += offset;
    if (width == 4) return detail::load_bytes<std::uint32_t>(record);
    if (width == 8) return detail::load_bytes<std::uint64_t>(record);
    return width == 2 ? detail::load_bytes<std::uint16_t>(record)
                      : detail::load_bytes<std::uint8_t>(record);
  }

  [[nodiscard]] std::uint64_t key_of_bits(std::uint64_t stored) const {
    if (form == Form::natural) return stored;
    // Without a branch, which a column of mixed signs would mispredict.
    const std::uint64_t negative = form == Form::real ? 0 - (stored >> (width * 8 - 1)) : 0;
    return stored ^ (sign_bit() | (negative & all_bits()));
  }
  [[nodiscard]] std::uint64_t key(const std::byte* record) const {
    return key_of_bits(bits(record));
  }

  [[nodiscard]] double real(const std::byte* record) const {
    if (form == Form::real) {
      return width == 4 ? detail::load_bytes<float>(record + offset)
                        : detail::load_bytes<double>(record + offset);
    }
    if (form == Form::natural) return static_cast<double>(bits(record));
    return static_cast<double>(static_cast<std::int64_t>(key(record) - sign_bit()));
  }

  [[nodiscard]] Number number_of_key(std::uint64_t key) const;
  [[nodiscard]] Number number(const std::byte* record) const { return number_of_key(key(record)); }
  // Of the lowest and the highest number, infinities included.
  [[nodiscard]] std::uint64_t lowest_key() const { return all_bits() - highest_key(); }
  [[nodiscard]] std::uint64_t highest_key() const {
    if (form != Form::real) return all_bits();
    return width == 4 ? 0xFF80'0000 : 0xFFF0'0000'0000'0000;
  }
};

}  // namespace vitrine::analysis
