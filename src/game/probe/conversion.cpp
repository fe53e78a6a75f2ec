#include "game/probe/conversion.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>

namespace vitrine::probing {
namespace {

std::string value_as_text(const wire::FieldValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return "'" + text->substr(0, 80) + "'";
  if (const auto* entity = std::get_if<Entity>(&value)) return to_string(*entity);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return std::to_string(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return std::to_string(*number);
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.9g", *as_number(value));
  return text.data();
}

Error not_a(const wire::FieldValue& value, std::string_view what) {
  return {value_as_text(value) + " is not " + std::string(what)};
}

Result<std::uint64_t> integer_bits(const wire::FieldValue& value, const TypeInfo& type) {
  if (type.kind == Kind::boolean) return whole_number(value, 0, 1);
  const auto* text = std::get_if<std::string>(&value);
  if (type.kind == Kind::character && text && text->size() == 1) {
    return std::uint64_t{static_cast<unsigned char>(text->front())};
  }
  const std::uint64_t all_ones = ~std::uint64_t{0} >> (64 - 8 * type.size);
  const std::int64_t lowest = -static_cast<std::int64_t>(all_ones >> 1) - 1;
  if (type.kind == Kind::character) return whole_number(value, lowest, all_ones);
  const bool is_signed = type.kind >= Kind::int8 && type.kind <= Kind::int64;
  return is_signed ? whole_number(value, lowest, all_ones >> 1) : whole_number(value, 0, all_ones);
}

// Games index tables by enumerations, so a number without a name is allowed only where the names
// are plainly flags, or where none is known.
bool is_named(std::uint64_t bits, const TypeInfo& type) {
  std::uint64_t flags = 0;
  bool all_flags = true;
  for (const EnumeratorInfo& enumerator : type.enumerators) {
    const auto value = static_cast<std::uint64_t>(enumerator.value);
    if (value == bits || (type.element->kind == Kind::character && (value & 0xFF) == bits))
      return true;
    all_flags &= value == 0 || std::has_single_bit(value);
    flags |= value;
  }
  return type.enumerators.empty() || (all_flags && flags > 3 && (bits & ~flags) == 0);
}

Result<std::uint64_t> enumeration_bits(const wire::FieldValue& value, const TypeInfo& type) {
  if (const auto* name = std::get_if<std::string>(&value)) {
    for (const EnumeratorInfo& enumerator : type.enumerators) {
      if (enumerator.name == *name) return static_cast<std::uint64_t>(enumerator.value);
    }
  } else if (Result<std::uint64_t> bits = integer_bits(value, *type.element);
             !bits || is_named(*bits, type)) {
    return bits;
  }
  return not_a(value, "a value of " + std::string(type.name));
}

Result<std::uint64_t> floating_bits(const wire::FieldValue& value, Kind kind) {
  const std::optional<double> number = as_number(value);
  if (!number) return not_a(value, "a number");
  if (kind == Kind::float64) return std::bit_cast<std::uint64_t>(*number);
  const double rounded = nearest_float(*number);
  if (std::isinf(rounded) && !std::isinf(*number)) {
    constexpr double largest = std::numeric_limits<float>::max();
    return out_of_range(value, -largest, largest);
  }
  return std::uint64_t{std::bit_cast<std::uint32_t>(static_cast<float>(rounded))};
}

}  // namespace

std::optional<double> as_number(const wire::FieldValue& value) {
  if (const auto* number = std::get_if<double>(&value)) return *number;
  if (const auto* number = std::get_if<std::int64_t>(&value)) return static_cast<double>(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1.0 : 0.0;
  return std::nullopt;
}

double nearest_float(double number) {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  constexpr double largest = std::numeric_limits<float>::max();
  if (std::abs(number) >= rounds_to_infinity) return std::copysign(HUGE_VAL, number);
  if (std::abs(number) > largest) return std::copysign(largest, number);
  return static_cast<float>(number);
}

Error out_of_range(const wire::FieldValue& value, const wire::FieldValue& min,
                   const wire::FieldValue& max) {
  return {value_as_text(value) + " is out of range: it takes " + value_as_text(min) + " to " +
          value_as_text(max)};
}

Result<std::uint64_t> whole_number(const wire::FieldValue& value, std::int64_t min,
                                   std::uint64_t max) {
  const std::optional<double> number = as_number(value);
  if (!number || *number != std::trunc(*number)) return not_a(value, "a whole number");
  const bool negative = *number < 0;
  std::uint64_t bits = 0;
  if (const auto* exact = std::get_if<std::uint64_t>(&value)) {
    bits = *exact;
  } else if (const auto* exact_signed = std::get_if<std::int64_t>(&value)) {
    bits = static_cast<std::uint64_t>(*exact_signed);
  } else if (*number < -0x1p63 || *number >= 0x1p64) {
    return out_of_range(value, min, max);
  } else {
    bits = negative ? static_cast<std::uint64_t>(static_cast<std::int64_t>(*number))
                    : static_cast<std::uint64_t>(*number);
  }
  if (negative ? static_cast<std::int64_t>(bits) < min : bits > max) {
    return out_of_range(value, min, max);
  }
  return bits;
}

Result<std::uint64_t> bits_of(const wire::FieldValue& value, const TypeInfo& type) {
  if (type.kind == Kind::enumeration) return enumeration_bits(value, type);
  if (type.kind == Kind::float32 || type.kind == Kind::float64) {
    return floating_bits(value, type.kind);
  }
  if (type.kind != Kind::entity) return integer_bits(value, type);
  const auto* entity = std::get_if<Entity>(&value);
  if (!entity) return not_a(value, "an entity");
  return entity->bits();
}

}  // namespace vitrine::probing
