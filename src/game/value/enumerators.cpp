#include "game/value/enumerators.hpp"

#include "game/reflect/signature_text.hpp"

#include <algorithm>
#include <bit>

namespace vitrine::value {

template <class Type>
std::optional<Number> number_named(Type type, std::string_view text) {
  if (const auto* whole = find_named(type->enumerators, text)) return number_of(type, *whole);
  std::uint64_t bits = 0;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('|', start), text.size());
    std::string_view name = reflect::trimmed(text.substr(start, end - start));
    const std::size_t scope = name.rfind("::");
    if (scope != name.npos && type->name.ends_with(name.substr(0, scope)))
      name.remove_prefix(scope + 2);
    const auto* flag = find_named(type->enumerators, name);
    if (flag == nullptr) return std::nullopt;
    bits |= static_cast<std::uint64_t>(flag->value);
    start = end + 1;
  }
  return truncated(number_kind(type), bits);
}

template std::optional<Number> number_named(LiveType, std::string_view);
template std::optional<Number> number_named(StoredType, std::string_view);

std::vector<const EnumeratorInfo*> flags_in(std::span<const EnumeratorInfo> all, std::size_t size,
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

std::string hidden_name_advice(const TypeInfo& type, std::string_view name) {
  if (!type.may_hide_names || !reflect::is_identifier(name)) return {};
  return "; if it is an alias, or has a new name, say so with enumerator(\"" + std::string(name) +
         "\", value) in vitrine_describe";
}

}  // namespace vitrine::value
