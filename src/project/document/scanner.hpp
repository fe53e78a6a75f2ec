// The words, strings, values and comments that project, scene and prefab files share. It forgives
// what editors and people do to text, and hands on one canonical spelling.
#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace vitrine::document {

inline constexpr int format_version = 1;

// Letters, digits, `_`, and all that is not ASCII.
[[nodiscard]] bool is_name_byte(char byte);
// Whether a component's name reads back as it is, with no backticks.
[[nodiscard]] bool is_bare_type_name(std::string_view name);
[[nodiscard]] bool is_id(std::string_view text);

// A call that returns false has failed, and error() says why.
class Scanner {
 public:
  Scanner(std::string_view bytes, std::string_view file);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // Reads "vitrine KIND VERSION". `expected` is for the message if there is no such line.
  bool header(std::string_view expected, std::string_view& kind);

  // Moves to the next line that says something. False at the end, which is no failure.
  bool next_line();
  bool end_line();
  [[nodiscard]] std::uint32_t line() const { return line_; }

  // The next character that is not a space: '\n' at a comment or at the end of a line.
  [[nodiscard]] char peek();
  bool take(char wanted);
  // A keyword, a type's name or a field's path. These three are empty if there is none.
  std::string_view name();
  std::string_view id();
  std::string_view word();
  bool quoted(std::string& text);
  // Appends the value's canonical text, which has no line break.
  bool value(std::string& out) { return nested_value(out, 0); }

  // Those passed since it was last cleared, each as "# text\n".
  std::string& comments() { return comments_; }
  // Goes before messages, such as "Transform" and "position".
  void set_subject(std::string_view component, std::string_view field = {});

  bool fail(const std::string& message) { return fail_at(line_, message); }
  bool fail_at(std::uint32_t line, const std::string& message);
  // Fails with "expected WHAT, but found ...".
  bool fail_expecting(std::string_view what);
  [[nodiscard]] Error error() const;

 private:
  std::string_view run_of(std::uint8_t classes);
  void finish_line();
  bool nested_value(std::string& out, int depth);
  bool items(std::string& out, char closing, int depth);

  std::string converted_;
  std::string_view file_;
  const char* begin_ = nullptr;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::uint32_t line_ = 1;
  std::string comments_;
  std::string_view component_;
  std::string_view field_;
  std::string message_;
};

}  // namespace vitrine::document
