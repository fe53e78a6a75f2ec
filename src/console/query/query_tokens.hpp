#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "console/query/query.hpp"

namespace vitrine::analysis {

struct Token {
  enum class Sort : std::uint8_t { name, number, text, entity, symbol, end, fault };

  Sort sort = Sort::end;
  std::size_t offset = 0;
  std::string_view source;
  // A name or a text without its quotes, a symbol in its usual spelling, or what the fault is.
  std::string value;

  [[nodiscard]] bool is(std::string_view symbol) const {
    return sort == Sort::symbol && value == symbol;
  }
  // A name that is not in backticks.
  [[nodiscard]] bool is_word() const { return sort == Sort::name && source[0] != '`'; }
  [[nodiscard]] bool is_word(std::string_view word) const { return is_word() && value == word; }
  [[nodiscard]] std::size_t end() const { return offset + source.size(); }
};

// The last token is an `end`, which a `fault` may come just before.
[[nodiscard]] std::vector<Token> split_query(std::string_view query);

// The faults that show without a snapshot: a bad token, a bracket, or a missing operand.
[[nodiscard]] std::optional<QueryError> find_syntax_error(std::string_view query);

// The parser's place among the tokens. Whatever fails throws a QueryError, which never leaves the
// module.
class TokenCursor {
 public:
  explicit TokenCursor(std::span<const Token> tokens) : tokens_(tokens) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] const Token& previous() const { return tokens_[next_ - 1]; }
  const Token& take();
  bool take(std::string_view symbol);
  void expect(std::string_view symbol);
  // "expected WHAT, found ..." at the next token.
  [[noreturn]] void fail_expecting(const std::string& what) const;

 private:
  std::span<const Token> tokens_;
  std::size_t next_ = 0;
};

[[noreturn]] void fail_at(const Token& first, const Token& last, const std::string& message,
                          const std::string& suggestion = {});
[[noreturn]] void fail_at(const Token& token, const std::string& message,
                          const std::string& suggestion = {});

}  // namespace vitrine::analysis
