#pragma once

#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace vitrine::detail {

// A bool, character, integer or floating-point value on its way from one of those kinds to another.
class StoredNumber {
 public:
  [[nodiscard]] static StoredNumber read(Kind kind, const std::byte* source);
  [[nodiscard]] static StoredNumber from_bits(Kind integer, std::uint64_t bits);
  [[nodiscard]] static std::size_t size_of(Kind integer);

  // False, with nothing written, if the value does not fit. A floating-point target may round it;
  // an integer must hold it exactly.
  bool write(Kind kind, std::byte* target) const;

  // Of an integer: its two's complement.
  [[nodiscard]] std::uint64_t bits() const { return bits_; }
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] double as_double() const;
  bool write_integer(Kind kind, std::byte* target) const;

  bool is_float_ = false;
  bool negative_ = false;
  std::uint64_t bits_ = 0;
  double real_ = 0;
};

}  // namespace vitrine::detail
