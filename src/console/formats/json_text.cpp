#include "console/formats/json_text.hpp"

#include <unordered_map>

#include "base/text/text.hpp"

namespace vitrine::formats {

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const char first = text[0];
    const std::size_t length = text::utf8_length(text);
    if (first == '"' || first == '\\') {
      out += {'\\', first};
    } else if (first == '\n' || first == '\t') {
      out += first == '\n' ? "\\n" : "\\t";
    } else if (length == 0 || static_cast<unsigned char>(first) < 0x20) {
      out += length == 0 ? "\\\\x" : "\\u00";
      out += text::hex_text(std::as_bytes(std::span(&first, 1)));
    } else {
      out.append(text.data(), length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

void append_json_text(std::string& out, std::string_view text) {
  if (text::is_utf8(text)) return append_json_string(out, text);
  const std::string quoted = text::quote(text);
  out += "{\"$escaped\": ";
  append_json_string(out, std::string_view(quoted).substr(1, quoted.size() - 2));
  out += '}';
}

std::vector<std::string> unique_keys(std::vector<std::string> names,
                                     const std::vector<std::string>& reserved) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const std::string& key : reserved) uses[key] = 1;
  for (std::string& name : names) {
    const std::string base = text::printable(name);
    name = base;
    while (!uses.emplace(name, 1).second) name = base + '@' + std::to_string(++uses[base]);
  }
  return names;
}

}  // namespace vitrine::formats
