#include "base/text/encoding.hpp"

#include <cstdint>

namespace vitrine::text {
namespace {

void append_utf8(std::string& out, std::uint32_t code) {
  const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const std::uint32_t lead = extra == 0 ? 0 : 0xFF80U >> extra;
  out += static_cast<char>(lead | code >> (6 * extra));
  for (int i = extra; i-- > 0;) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

}  // namespace

std::string_view to_utf8(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  const bool little_endian = bytes.starts_with("\xFF\xFE");
  if (!little_endian && !bytes.starts_with("\xFE\xFF")) return bytes;
  const auto unit_at = [&](std::size_t i) -> std::uint32_t {
    const auto first = static_cast<unsigned char>(bytes[i]);
    const auto second = static_cast<unsigned char>(bytes[i + 1]);
    return static_cast<std::uint32_t>(little_endian ? second << 8 | first : first << 8 | second);
  };
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    std::uint32_t code = unit_at(i);
    if ((code & 0xFC00) == 0xD800 && i + 3 < bytes.size() && (unit_at(i + 2) & 0xFC00) == 0xDC00) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(i) & 0x3FF));
    }
    append_utf8(storage, code);
  }
  return storage;
}

}  // namespace vitrine::text
