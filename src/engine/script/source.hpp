// A script's text as tokens: enough to find a function's body, and the order of a table's keys.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::script {

struct Token {
  std::string_view text;
  int line = 0;
  bool is_word = false;  // A name or a keyword.
};

class Source {
 public:
  // The text must compile.
  Source(std::string file, std::string text);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[nodiscard]] const std::string& file() const { return file_; }
  // With each <const> blanked out: Lua folds such locals away, and a rewritten function must be
  // able to reach them as upvalues.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  // Empty beyond either end.
  [[nodiscard]] Token operator[](std::size_t at) const {
    return at < tokens_.size() ? tokens_[at] : Token{};
  }
  // The first `name =` from this line on, or size().
  [[nodiscard]] std::size_t find_key(std::string_view name, int line) const;

 private:
  std::string file_;
  std::string text_;
  std::vector<Token> tokens_;
};

}  // namespace vitrine::script
