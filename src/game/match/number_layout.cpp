#include "game/match/number_layout.hpp"

#include <bit>

namespace vitrine::analysis {

std::optional<NumberLayout> NumberLayout::of(const Schema& schema, TypeIndex type) {
  const SchemaType* stored = &schema.types[type];
  if (stored->kind == Kind::enumeration) stored = &schema.types[stored->element];
  if (!is_numeric(stored->kind) || stored->size > 8 || !std::has_single_bit(stored->size)) {
    return std::nullopt;
  }
  if (is_floating(stored->kind)) return NumberLayout{Form::real, stored->size};
  return NumberLayout{is_signed(stored->kind) ? Form::integer : Form::natural, stored->size};
}

std::optional<NumberLayout> NumberLayout::measuring(const Schema& schema, TypeIndex type) {
  return schema.types[type].kind == Kind::vector ? of_size() : of(schema, type);
}

Number NumberLayout::number_of_key(std::uint64_t key) const {
  if (form == Form::natural) return Number(key);
  if (form == Form::integer) return Number(static_cast<std::int64_t>(key - sign_bit()));
  const std::uint64_t stored = key ^ ((key & sign_bit()) != 0 ? sign_bit() : all_bits());
  if (width == 8) return Number(std::bit_cast<double>(stored));
  return Number(double{std::bit_cast<float>(static_cast<std::uint32_t>(stored))});
}

}  // namespace vitrine::analysis
