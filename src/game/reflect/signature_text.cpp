#include "game/reflect/signature_text.hpp"

#include <algorithm>
#include <array>

#include "base/letters.hpp"

namespace vitrine::reflect {
namespace {

std::string_view trailing_word(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && is_identifier_character(text[start - 1])) --start;
  return text.substr(start);
}

// The length of the thing at the start of `text` whose brackets are no brackets, or else 0.
std::size_t literal_length(std::string_view text) {
  if (text.starts_with("->")) return 2;
  if (text.starts_with('`')) return std::min(text.find('\''), text.size() - 1) + 1;
  if (text.starts_with('\'')) {
    return std::min(text.find('\'', text.starts_with("'\\") ? 3 : 2), text.size() - 1) + 1;
  }
  if (text.starts_with("operator()")) return 10;
  if (text.starts_with("operator")) return std::min(text.find_first_not_of("<>=-", 8), text.size());
  return 0;
}

// The text from the first template argument on.
std::string_view template_arguments(std::string_view signature) {
  constexpr std::string_view function = "_signature";
  const std::size_t name_end = signature.find(function) + function.size();
  if (signature.substr(name_end).starts_with('<')) return signature.substr(name_end + 1);
  return signature.substr(signature.find("= ", name_end) + 2);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

bool is_identifier_character(char c) {
  return text::is_in_word(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::all_of(text.begin(), text.end(), is_identifier_character);
}

std::size_t find_outside_brackets(std::string_view text, std::size_t from, std::string_view stops) {
  // An enum's signature has over a thousand values, and a game's first spawn waits for them.
  static constexpr auto may_matter = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view(",:;<>()[]{}-`'o"))
      table[static_cast<unsigned char>(c)] = true;
    return table;
  }();
  int depth = 0;
  for (std::size_t i = from; i < text.size(); ++i) {
    const char c = text[i];
    if (!may_matter[static_cast<unsigned char>(c)]) continue;
    const bool inside_word = c == 'o' && i > 0 && is_identifier_character(text[i - 1]);
    const bool may_be_literal = c == '-' || c == '`' || c == '\'' || (c == 'o' && !inside_word);
    if (const std::size_t length = may_be_literal ? literal_length(text.substr(i)) : 0) {
      i += length - 1;
    } else if (depth == 0 && std::ranges::find(stops, c) != stops.end()) {
      return i;
    } else if (c == '<' || c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if ((c == '>' || c == ')' || c == ']' || c == '}') && depth-- == 0) {
      return i;
    }
  }
  return text.size();
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0;;) {
    const std::size_t end = find_outside_brackets(text, start, ",");
    const std::string_view item = trimmed(text.substr(start, end - start));
    if (!item.empty()) items.push_back(item);
    if (end == text.size() || text[end] != ',') return items;
    start = end + 1;
  }
}

std::string_view type_in_signature(std::string_view signature) {
  const std::string_view rest = template_arguments(signature);
  return trimmed(rest.substr(0, find_outside_brackets(rest, 0, ";")));
}

std::string functions_in_signature(std::string_view signature) {
  const std::string_view type = type_in_signature(signature);
  std::string names;
  for (std::size_t open = 0; (open = type.find('(', open)) != std::string_view::npos; ++open) {
    const std::size_t close = find_outside_brackets(type, open + 1, "");
    std::string_view rest = type.substr(std::min(close + 1, type.size()));
    if (rest.starts_with(" const")) rest.remove_prefix(6);
    const std::string_view name = trailing_word(type.substr(0, open));
    if (name.empty() || !rest.starts_with("::")) continue;
    // A member function is told from others by its class.
    const std::size_t start = type.find_last_of(" <,(}", open - 1) + 1;
    names.append(names.empty() ? "" : " ").append(type.substr(start, open - start));
    open = close;
  }
  return names;
}

std::vector<std::string_view> fields_in_signature(std::string_view signature) {
  constexpr std::string_view sample = "vitrine_sample";
  std::vector<std::string_view> names;
  for (std::size_t start = signature.find(sample); start != std::string_view::npos;) {
    const std::size_t end = find_outside_brackets(signature, start, ",");
    names.push_back(trailing_word(trimmed(signature.substr(start, end - start))));
    start = signature.find(sample, end);
  }
  return names;
}

std::vector<std::string_view> values_in_signature(std::string_view signature) {
  std::string_view list = template_arguments(signature);
  if (signature.ends_with(']')) list.remove_prefix(1);  // The bracket around a pack.
  return split_list(list);
}

std::vector<std::string_view> enumerators_in_signature(std::string_view signature) {
  std::vector<std::string_view> names = values_in_signature(signature);
  for (std::string_view& name : names) {
    name = trailing_word(name);
    if (!is_identifier(name) || name == "true" || name == "false") name = {};
  }
  return names;
}

}  // namespace vitrine::reflect
