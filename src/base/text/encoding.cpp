#include "base/text/encoding.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "base/file_io.hpp"

namespace vitrine::text {

Result<std::string_view> to_utf8(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::u16string units(bytes.size() / 2, 0);
  bytes.copy(reinterpret_cast<char*>(units.data()), 2 * units.size());
  if (units[0] != 0xFEFF) {
    for (char16_t& unit : units) unit = static_cast<char16_t>(unit << 8 | unit >> 8);
  }
  const auto broken = [&](const char* how) {
    return Error{"line " + std::to_string(std::ranges::count(storage, '\n') + 1) + how};
  };
  try {
    utf8::utf16to8(units.begin() + 1, units.end(), std::back_inserter(storage));
  } catch (const utf8::exception&) {
    return broken(" is not valid UTF-16; retype it, and save the file as UTF-8");
  }
  if (bytes.size() % 2 != 0) return broken(" is cut off within a character of UTF-16");
  return std::string_view(storage);
}

Result<std::string> read_utf8_file(const std::string& path) {
  const Result<detail::Buffer> file = detail::read_whole_file(path);
  if (!file) return file.error();
  std::string converted;
  const Result<std::string_view> text =
      to_utf8({reinterpret_cast<const char*>(file->bytes.data()), file->bytes.size()}, converted);
  if (!text) return Error{path + ": " + text.error().message};
  return std::string(*text);
}

std::size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<unsigned char>(text[0]) < 0x80) return 1;
  const char* next = text.data();
  if (utf8::find_invalid(next, next + std::min<std::size_t>(text.size(), 4)) == next) return 0;
  utf8::unchecked::next(next);
  return static_cast<std::size_t>(next - text.data());
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

char32_t take_character(std::string_view& text) {
  const std::size_t length = utf8_length(text);
  const char32_t character = length == 0 ? 0xFFFD : utf8::unchecked::peek_next(text.data());
  text.remove_prefix(std::max<std::size_t>(length, 1));
  return character;
}

void append_character(std::string& out, char32_t character) {
  utf8::unchecked::append(character, std::back_inserter(out));
}

}  // namespace vitrine::text
