#include "game/reflect/enumerators.hpp"

#include "game/reflect/signature_text.hpp"

#include <algorithm>
#include <bit>

namespace vitrine::reflect {

const EnumeratorInfo* enumerator_with(Enumerators all, std::uint64_t value) {
  for (const EnumeratorInfo& one : all) {
    if (static_cast<std::uint64_t>(one.value) == value) return &one;
  }
  return nullptr;
}

std::vector<const EnumeratorInfo*> flags_in(Enumerators all, std::size_t size,
                                            std::uint64_t value) {
  // Within the enum's own width, the sign of a signed enum is a bit like the others.
  const std::uint64_t width = ~std::uint64_t{0} >> (64 - 8 * size);
  std::uint64_t missing = value & width;
  std::vector<const EnumeratorInfo*> flags;
  std::ptrdiff_t lead_of_single_bits = 0;
  for (const EnumeratorInfo& one : all) {
    const std::uint64_t bits = static_cast<std::uint64_t>(one.value) & width;
    if (bits != 0) lead_of_single_bits += std::has_single_bit(bits) ? 1 : -1;
    if (!std::has_single_bit(bits) || (missing & bits) == 0) continue;
    missing &= ~bits;
    flags.push_back(&one);
  }
  if (missing != 0 || lead_of_single_bits < 0) flags.clear();
  return flags;
}

std::optional<std::uint64_t> value_named(Enumerators all, std::string_view text) {
  const auto find = [&](std::string_view name) {
    return std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.name == name; });
  };
  if (const auto whole = find(text); whole != all.end())
    return static_cast<std::uint64_t>(whole->value);
  std::uint64_t value = 0;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('|', start), text.size());
    const auto flag = find(trimmed(text.substr(start, end - start)));
    if (flag == all.end()) return std::nullopt;
    value |= static_cast<std::uint64_t>(flag->value);
    start = end + 1;
  }
  return value;
}

std::string hidden_name_advice(const TypeInfo& type, std::string_view name) {
  if (!type.may_hide_names || !is_identifier(name)) return {};
  return "; if it is an alias, or has a new name, say so with enumerator(\"" + std::string(name) +
         "\", value) in vitrine_describe";
}

}  // namespace vitrine::reflect
