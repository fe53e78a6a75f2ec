#include "engine/script/source.hpp"

#include <algorithm>

#include "base/letters.hpp"

namespace vitrine::script {
namespace {

// The length of the [==[ ... ]==] that the text starts with, or 0.
std::size_t long_bracket(std::string_view text) {
  const std::size_t second = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') return 0;
  std::string closing(second + 1, '=');
  closing.front() = closing.back() = ']';
  const std::size_t at = text.find(closing);
  return at != std::string_view::npos ? at + closing.size() : text.size();
}

std::size_t number_length(std::string_view text) {
  const std::string_view exponents = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const bool sign = (text[at] == '-' || text[at] == '+') &&
                      exponents.find(text[at - 1]) != std::string_view::npos;
    if (!text::is_in_word(text[at]) && text[at] != '.' && !sign) break;
  }
  return at;
}

std::size_t token_length(std::string_view text) {
  const char first = text.front();
  if (text.starts_with("--")) {
    const std::size_t bracket = long_bracket(text.substr(2));
    return bracket != 0 ? bracket + 2 : text.find('\n');
  }
  if (const std::size_t bracket = long_bracket(text)) return bracket;
  if (text::is_digit(first) || (first == '.' && text.size() > 1 && text::is_digit(text[1])))
    return number_length(text);
  std::size_t at = 1;
  if (first == '"' || first == '\'') {
    while (at < text.size() && text[at] != first) at += text[at] == '\\' ? 2U : 1U;
    return at + 1;
  }
  if (text::is_in_word(first)) {
    while (at < text.size() && text::is_in_word(text[at])) ++at;
    return at;
  }
  for (const std::string_view symbol : {"...", "..", "::", "==", "~=", "<=", ">="}) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

}  // namespace

Source::Source(std::string file, std::string text)
    : file_(std::move(file)), text_(std::move(text)) {
  int line = 1;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view piece = rest.substr(0, token_length(rest));
    rest.remove_prefix(piece.size());
    if (static_cast<unsigned char>(piece.front()) > ' ' && !piece.starts_with("--"))
      tokens_.push_back(
          {piece, line, text::is_in_word(piece.front()) && !text::is_digit(piece.front())});
    line += static_cast<int>(std::count(piece.begin(), piece.end(), '\n'));
  }
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (tokens_[at].text != "local") continue;
    for (std::size_t next = at + 2;; next += 2) {
      if ((*this)[next].text == "<" && (*this)[next + 1].text == "const") {
        for (const std::size_t end = next + 3; next < end && next < tokens_.size(); ++next) {
          const std::string_view part = tokens_[next].text;
          std::fill_n(text_.begin() + (part.data() - text_.data()), part.size(), ' ');
        }
      }
      if ((*this)[next].text == "<") next += 3;
      if ((*this)[next].text != ",") break;
    }
  }
  std::erase_if(tokens_, [](const Token& token) { return token.text.front() == ' '; });
}

std::size_t Source::find_key(std::string_view name, int line) const {
  std::size_t at = 0;
  for (; at < tokens_.size(); ++at) {
    if (tokens_[at].line >= line && tokens_[at].text == name && (*this)[at + 1].text == "=") break;
  }
  return at;
}

}  // namespace vitrine::script
