#include "console/query/query_tokens.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/text.hpp"
#include "console/query/names.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t max_query_size = 65536;

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr std::array<Spelling, 21> symbols{
    {{"==", "=="}, {"!=", "!="}, {"<=", "<="}, {">=", ">="}, {"!~", "!~"}, {"&&", "&&"},
     {"||", "||"}, {"<>", "!="}, {"~=", "~"},  {"=", "=="},  {"<", "<"},   {">", ">"},
     {"~", "~"},   {"!", "!"},   {",", ","},   {".", "."},   {"(", "("},   {")", ")"},
     {"[", "["},   {"]", "]"},   {"*", "*"}}};
constexpr std::array<Spelling, 3> word_symbols{{{"and", "&&"}, {"or", "||"}, {"not", "!"}}};

std::size_t name_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    if (text.substr(length).starts_with("::")) {
      length += 2;
    } else if (is_name_part(text[length])) {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

bool starts_number(std::string_view text) {
  if (text[0] == '-' || text[0] == '+') return true;
  return is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
}

std::size_t number_length(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const bool after_exponent = text[length - 1] == 'e' || text[length - 1] == 'E';
    const bool sign = text[length] == '-' || text[length] == '+';
    if (!is_name_part(text[length]) && text[length] != '.' && !(sign && after_exponent)) break;
  }
  return length;
}

Token read_quoted(std::string_view text) {
  std::string_view rest = text;
  Result<std::string> value = text::take_quoted(rest);
  const std::string_view source = text.substr(0, text.size() - rest.size());
  if (!value) return {Token::Sort::fault, 0, source, value.error().message};
  return {text[0] == '`' ? Token::Sort::name : Token::Sort::text, 0, source, std::move(*value)};
}

Token read_token(std::string_view text) {
  const auto plain = [&](Token::Sort sort, std::size_t length) {
    return Token{sort, 0, text.substr(0, length), std::string(text.substr(0, length))};
  };
  if (text[0] == '"' || text[0] == '\'' || text[0] == '`') return read_quoted(text);
  if (text[0] == '#') {
    const std::size_t length = 1 + name_length(text.substr(1));
    return plain(Token::Sort::entity, length + (text.substr(length).starts_with('*') ? 1 : 0));
  }
  if (starts_number(text)) return plain(Token::Sort::number, number_length(text));
  if (is_name_start(text[0])) {
    Token token = plain(Token::Sort::name, name_length(text));
    for (const auto& [word, meaning] : word_symbols) {
      if (token.value == word) return {Token::Sort::symbol, 0, token.source, std::string(meaning)};
    }
    return token;
  }
  for (const auto& [spelling, meaning] : symbols) {
    if (!text.starts_with(spelling)) continue;
    return {Token::Sort::symbol, 0, text.substr(0, spelling.size()), std::string(meaning)};
  }
  std::string fault = text::quote(text.substr(0, 1)) + " has no meaning in a query";
  if (text[0] == '|') fault += "; write || for \"or\"";
  if (text[0] == '&') fault += "; write a comma or && for \"and\"";
  return {Token::Sort::fault, 0, text.substr(0, 1), fault};
}

bool joins_two_operands(const Token& token) {
  return token.sort == Token::Sort::symbol && !token.is("!") &&
         token.value.find_first_of("=<>~&|") != std::string::npos;
}

// Up to the end, or a bracket that closes nothing.
void skim_operands(TokenCursor& cursor) {
  std::vector<std::string_view> closers;
  for (bool needs_operand = false, first = true;; first = false) {
    const Token& token = cursor.peek();
    const bool ends = token.sort == Token::Sort::end;
    const bool closes = ends || token.is(")") || token.is("]");
    const bool joins = joins_two_operands(token);
    if ((needs_operand && (closes || joins || token.is(","))) || (first && joins)) {
      cursor.fail_expecting("a name or a value");
    }
    if (closes && closers.empty()) return;
    needs_operand = joins || token.is("!");
    if (token.is("(") || token.is("[")) closers.emplace_back(token.is("(") ? ")" : "]");
    if (closes) {
      cursor.expect(closers.back());
      closers.pop_back();
    } else {
      cursor.take();
    }
  }
}

}  // namespace

std::vector<Token> split_query(std::string_view query) {
  if (query.size() > max_query_size) {
    return {{Token::Sort::fault, max_query_size, query.substr(max_query_size),
             "a query has at most " + text::count_text(max_query_size) + " bytes"},
            {Token::Sort::end, query.size()}};
  }
  std::vector<Token> tokens;
  std::size_t offset = 0;
  while ((offset = query.find_first_not_of(" \t\r\n", offset)) != std::string_view::npos) {
    tokens.push_back(read_token(query.substr(offset)));
    tokens.back().offset = offset;
    if (tokens.back().sort == Token::Sort::fault) break;
    offset = tokens.back().end();
  }
  tokens.push_back({Token::Sort::end, query.size()});
  return tokens;
}

std::optional<QueryError> find_syntax_error(std::string_view query) {
  const std::vector<Token> tokens = split_query(query);
  try {
    TokenCursor cursor(tokens);
    skim_operands(cursor);
    if (cursor.peek().sort != Token::Sort::end) cursor.fail_expecting("the end");
  } catch (QueryError& error) {
    error.column = text::count_characters(query.substr(0, error.offset)) + 1;
    return error;
  }
  return std::nullopt;
}

const Token& TokenCursor::peek(std::size_t ahead) const {
  const Token& token = tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  if (ahead == 0 && token.sort == Token::Sort::fault) fail_at(token, token.value);
  return token;
}

const Token& TokenCursor::take() {
  const Token& token = peek();
  if (token.sort != Token::Sort::end) ++next_;
  return token;
}

bool TokenCursor::take(std::string_view symbol) {
  if (!peek().is(symbol)) return false;
  ++next_;
  return true;
}

void TokenCursor::expect(std::string_view symbol) {
  if (!take(symbol)) fail_expecting(std::string(symbol));
}

void TokenCursor::fail_expecting(const std::string& what) const {
  const Token& token = peek();
  fail_at(token, "expected " + what + ", but found " +
                     (token.sort == Token::Sort::end ? "the end" : text::printable(token.source)));
}

void fail_at(const Token& first, const Token& last, const std::string& message,
             const std::string& suggestion) {
  throw QueryError{.offset = first.offset,
                   .length = last.end() - first.offset,
                   .message = text::printable(message),
                   .suggestion = text::printable(suggestion)};
}

void fail_at(const Token& token, const std::string& message, const std::string& suggestion) {
  fail_at(token, token, message, suggestion);
}

}  // namespace vitrine::analysis
