// simdjson says that a text is not JSON, but not where. So the scanner, which knows its place,
// follows the brackets and commas, and simdjson judges each string and number alone.
#include "console/formats/json_syntax.hpp"

#include <simdjson.h>

#include <algorithm>

#include "base/text/text.hpp"
#include "console/formats/vecs_scanner.hpp"

namespace vitrine::formats {
namespace {

const char* expected_in_place_of(std::string_view token) {
  if (token[0] == '"') {
    return text::is_utf8(token) ? "a closed string, with whole characters and \\n for a line break"
                                : "a string in UTF-8";
  }
  const bool is_long_integer =
      token.size() > 18 && token.find_first_not_of("-0123456789") == token.npos;
  return is_long_integer ? "a smaller integer, as this one needs more than 64 bits"
                         : "a finite number with no leading zero, or \"nan\" or \"inf\" in quotes";
}

void check_value(VecsScanner& in, simdjson::dom::parser& parser, std::size_t depth) {
  if (depth > parser.max_depth()) return in.fail("fewer levels of nesting");
  if (in.peek() == '[') return in.read_array("", [&] { check_value(in, parser, depth + 1); });
  if (in.accept('{')) {
    if (in.accept('}')) return;
    do {
      if (in.peek() != '"') in.fail("a key in quotes");
      check_value(in, parser, depth);
      in.expect(':', "':' after the key");
      check_value(in, parser, depth + 1);
    } while (in.accept(','));
    return in.expect('}', "',' or '}'");
  }
  const std::size_t start = in.offset();
  const std::string_view token = in.skip_value();
  if (in.ok() && parser.parse(token.data(), token.size()).error() != simdjson::SUCCESS)
    in.fail_at(start, expected_in_place_of(token));
}

}  // namespace

std::optional<std::string> find_syntax_error(std::string_view text) {
  VecsScanner in(text);
  simdjson::dom::parser parser;
  check_value(in, parser, 0);
  in.expect_end();
  if (in.ok()) return std::nullopt;
  const std::string_view before = in.is_cut_off() ? text : text.substr(0, in.fault_offset());
  const auto line = std::count(before.begin(), before.end(), '\n') + 1;
  const std::size_t column = text::count_characters(before.substr(before.rfind('\n') + 1)) + 1;
  return "at line " + std::to_string(line) + ", column " + std::to_string(column) + " (byte " +
         std::to_string(before.size()) +
         "): " + (in.is_cut_off() ? "the file is cut off" : in.fault());
}

}  // namespace vitrine::formats
