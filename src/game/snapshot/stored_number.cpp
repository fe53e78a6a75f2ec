#include "game/snapshot/stored_number.hpp"

#include <cmath>
#include <cstdio>
#include <limits>

#include "base/bytes.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::detail {
namespace {

// A char has a sign even where the compiler gives it none, so that files mean the same everywhere.
bool has_sign(Kind kind) { return is_signed_kind(kind) || kind == Kind::character; }

}  // namespace

std::size_t StoredNumber::size_of(Kind integer) {
  if (integer < Kind::int8) return 1;
  return std::size_t{1} << (static_cast<int>(integer) - static_cast<int>(Kind::int8)) % 4;
}

StoredNumber StoredNumber::from_bits(Kind integer, std::uint64_t bits) {
  const std::size_t spare = 64 - 8 * size_of(integer);
  StoredNumber number;
  number.bits_ = bits << spare >> spare;
  if (has_sign(integer)) {
    const std::int64_t value = static_cast<std::int64_t>(bits << spare) >> spare;
    number.bits_ = static_cast<std::uint64_t>(value);
    number.negative_ = value < 0;
  }
  return number;
}

StoredNumber StoredNumber::read(Kind kind, const std::byte* source) {
  if (!is_float_kind(kind)) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, source, size_of(kind));
    return from_bits(kind, bits);
  }
  StoredNumber number;
  number.is_float_ = true;
  number.real_ = kind == Kind::float32 ? load_bytes<float>(source) : load_bytes<double>(source);
  return number;
}

double StoredNumber::as_double() const {
  if (is_float_) return real_;
  return negative_ ? static_cast<double>(static_cast<std::int64_t>(bits_))
                   : static_cast<double>(bits_);
}

bool StoredNumber::write(Kind kind, std::byte* target) const {
  if (!is_float_kind(kind)) return write_integer(kind, target);
  const double value = as_double();
  if (kind == Kind::float64) return store_bytes(target, value), true;
  if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) return false;
  return store_bytes(target, static_cast<float>(value)), true;
}

bool StoredNumber::write_integer(Kind kind, std::byte* target) const {
  std::uint64_t bits = bits_;
  bool negative = negative_;
  if (is_float_) {
    if (!(real_ >= -0x1p63 && real_ < 0x1p64) || std::trunc(real_) != real_) return false;
    negative = real_ < 0;
    bits = negative ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real_))
                    : static_cast<std::uint64_t>(real_);
  }
  const StoredNumber narrowed = from_bits(kind, bits);
  if (narrowed.bits_ != bits || narrowed.negative_ != negative) return false;
  if (kind == Kind::boolean && bits > 1) return false;
  std::memcpy(target, &bits, size_of(kind));
  return true;
}

std::string StoredNumber::text() const {
  if (!is_float_)
    return negative_ ? std::to_string(static_cast<std::int64_t>(bits_)) : std::to_string(bits_);
  char digits[32];
  std::snprintf(digits, sizeof digits, "%.9g", real_);
  return digits;
}

}  // namespace vitrine::detail
