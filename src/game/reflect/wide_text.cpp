// Wide strings as UTF-8, on a game side that has no library for it. A save must bring back any
// string, so a unit that is no character is encoded as if it were one, in up to seven bytes.
#include <vitrine/detail/type_builder.hpp>

#include <bit>

#include "base/bytes.hpp"

namespace vitrine::detail {
namespace {

constexpr std::uint32_t first_high_surrogate = 0xD800;
constexpr std::uint32_t first_low_surrogate = 0xDC00;
constexpr std::uint32_t first_paired = 0x10000;

bool is_surrogate(std::uint32_t unit, std::uint32_t first) { return unit - first < 0x400; }

void append_code(std::string& text, std::uint64_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  const int tail = (static_cast<int>(std::bit_width(code)) - 2) / 5;
  text.push_back(static_cast<char>(0xFF80U >> tail | code >> 6 * tail));
  for (int at = tail - 1; at >= 0; --at)
    text.push_back(static_cast<char>(0x80 | (code >> 6 * at & 0x3F)));
}

// Past 32 bits if the text does not start with a code.
std::uint64_t take_code(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  if (ones == 1 || ones > text.size()) return UINT64_MAX;
  std::uint64_t code = lead & (0x7FU >> ones);
  for (std::size_t at = 1; at < ones; ++at) {
    if ((text[at] & 0xC0) != 0x80) return UINT64_MAX;
    code = code << 6 | static_cast<std::uint64_t>(text[at] & 0x3F);
  }
  text.remove_prefix(ones == 0 ? 1 : ones);
  return code;
}

}  // namespace

std::string narrow_text(const void* units, std::size_t count, std::size_t unit_size) {
  const auto unit_at = [&](std::size_t at) -> std::uint32_t {
    const std::byte* place = static_cast<const std::byte*>(units) + at * unit_size;
    return unit_size == 2 ? load_bytes<std::uint16_t>(place) : load_bytes<std::uint32_t>(place);
  };
  std::string text;
  for (std::size_t at = 0; at < count; ++at) {
    std::uint32_t code = unit_at(at);
    if (unit_size == 2 && is_surrogate(code, first_high_surrogate) && at + 1 < count &&
        is_surrogate(unit_at(at + 1), first_low_surrogate)) {
      code = first_paired + ((code - first_high_surrogate) << 10) +
             (unit_at(++at) - first_low_surrogate);
    }
    append_code(text, code);
  }
  return text;
}

std::size_t widen_text(std::string_view text, void* units, std::size_t unit_size) {
  std::size_t count = 0;
  const auto append = [&](std::uint64_t unit) {
    std::memcpy(static_cast<std::byte*>(units) + count++ * unit_size, &unit, unit_size);
  };
  while (!text.empty()) {
    const std::uint64_t code = take_code(text);
    if (code > (unit_size == 2 ? 0x10FFFF : UINT32_MAX)) return SIZE_MAX;
    if (unit_size == 2 && code >= first_paired) {
      append(first_high_surrogate + ((code - first_paired) >> 10));
      append(first_low_surrogate + (code & 0x3FF));
    } else {
      append(code);
    }
  }
  return count;
}

}  // namespace vitrine::detail
