#include "console/formats/json_syntax.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text/text.hpp"

namespace vitrine::formats {
namespace {

// Keeps nothing but the first fault.
struct SyntaxChecker {
  std::string_view text;
  std::size_t offset = 0;
  std::string fault;

  static bool null() { return true; }
  static bool boolean(bool) { return true; }
  static bool number_integer(std::int64_t) { return true; }
  static bool number_unsigned(std::uint64_t) { return true; }
  static bool string(std::string&) { return true; }
  static bool binary(nlohmann::json::binary_t&) { return true; }
  static bool start_object(std::size_t) { return true; }
  static bool key(std::string&) { return true; }
  static bool end_object() { return true; }
  static bool start_array(std::size_t) { return true; }
  static bool end_array() { return true; }

  bool number_float(double, const std::string& digits) {
    if (digits.find_first_not_of("-0123456789") != std::string::npos) return true;
    offset = text.find(digits);
    fault = "the integer " + digits + " needs more than 64 bits";
    return false;
  }

  bool parse_error(std::size_t position, const std::string&, const std::exception& error) {
    offset = position - std::min<std::size_t>(position, 1);
    fault = error.what();
    const std::size_t dash = fault.find(" - ");
    fault.erase(0, dash != std::string::npos ? dash + 3 : fault.find("] ") + 2);
    if (offset >= text.size()) fault = "the file is cut off";
    return false;
  }
};

}  // namespace

std::optional<std::string> find_syntax_error(std::string_view text) {
  SyntaxChecker checker{text};
  if (nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &checker)) {
    return std::nullopt;
  }
  const std::string_view before = text.substr(0, checker.offset);
  const auto line = std::count(before.begin(), before.end(), '\n') + 1;
  const std::size_t column = text::count_characters(before.substr(before.rfind('\n') + 1)) + 1;
  std::string fault = text::printable(checker.fault);
  text::shorten(fault, 200);
  return "at line " + std::to_string(line) + ", column " + std::to_string(column) + " (byte " +
         std::to_string(before.size()) + "): " + fault;
}

}  // namespace vitrine::formats
