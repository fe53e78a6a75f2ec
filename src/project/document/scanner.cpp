#include "project/document/scanner.hpp"

#include <algorithm>
#include <array>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "project/document/document.hpp"

namespace vitrine::document {
namespace {

constexpr std::uint8_t in_name = 1;
constexpr std::uint8_t in_id = 2;
constexpr std::uint8_t in_word = 4;

constexpr std::array<std::uint8_t, 256> byte_classes = [] {
  std::array<std::uint8_t, 256> classes{};
  const auto add = [&](std::string_view bytes, int added) {
    for (const char byte : bytes)
      classes[static_cast<unsigned char>(byte)] |= static_cast<std::uint8_t>(added);
  };
  add("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", in_name | in_id | in_word);
  add(":.[]", in_name);
  add("-/", in_id);
  add(".+-", in_word);
  return classes;
}();

// No-break spaces, and a byte-order mark that joining two files has left behind.
std::size_t odd_space_length(std::string_view text) {
  for (const std::string_view space :
       {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xEF\xBB\xBF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

// Of a character that is neither ASCII, a control, a space nor punctuation; otherwise 0.
std::size_t letter_length(std::string_view text) {
  if (text < "\xC2\xA0") return 0;
  if (odd_space_length(text) != 0 || text.starts_with("\xE2\x80") || text.starts_with("\xE2\x88"))
    return 0;
  return text::utf8_length(text);
}

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
bool is_line_break(char byte) { return byte == '\n' || byte == '\r'; }

constexpr const char* not_utf8 = "this line is not UTF-8; save the file with that encoding";

}  // namespace

bool is_name_byte(char byte) {
  return !is_ascii(byte) || byte_classes[static_cast<unsigned char>(byte)] == 7;
}

bool is_bare_type_name(std::string_view name) {
  if (name.empty() || name.ends_with(':')) return false;
  while (!name.empty()) {
    const bool mark = name[0] == ':' || name[0] == '.';
    const std::size_t length =
        is_ascii(name[0]) ? std::size_t{mark || is_name_byte(name[0])} : letter_length(name);
    if (length == 0) return false;
    name.remove_prefix(length);
  }
  return true;
}

bool is_id(std::string_view text) {
  Scanner scanner(text, {});
  return text::is_utf8(text) && scanner.id() == text;
}

Scanner::Scanner(std::string_view bytes, std::string_view file) : file_(file) {
  const Result<std::string_view> decoded = text::to_utf8(bytes, converted_);
  if (!decoded) message_ = std::string(file) + ": " + decoded.error().message;
  const std::string_view text = decoded ? *decoded : "";
  begin_ = at_ = text.data();
  end_ = begin_ + text.size();
}

bool Scanner::header(std::string_view expected, std::string_view& kind) {
  if (!message_.empty()) return false;  // The bytes are no text.
  const std::string advice = "the file must start with the line \"vitrine " +
                             std::string(expected) + " " + std::to_string(format_version) + "\"";
  if (!next_line()) return fail_at(1, "it is empty; " + advice);
  if (name() != "vitrine") return fail(advice);
  kind = name();
  const std::string_view digits = word();
  const Number version = text::parse_number(digits).value_or(Number());
  if (!version.is_integer() || version < Number(1)) return fail(advice);
  if (version > Number(format_version)) {
    return fail("it has version " + std::string(digits) + ", and this Vitrine reads version " +
                std::to_string(format_version) + "; open it with a newer Vitrine");
  }
  return end_line();
}

char Scanner::peek() {
  const char* next = at_;
  while (next != end_ && *next == ' ') ++next;
  at_ = next;
  if (next != end_ && (*next == '\n' || (*next > '#' && is_ascii(*next)))) return *next;
  for (; at_ != end_; ++at_) {
    const char byte = *at_;
    if (byte == ' ' || byte == '\t' || byte == '\x1A') continue;  // DOS ends a file with 1A.
    if (byte == '#' || byte == '\r') return '\n';
    const std::size_t space = is_ascii(byte) ? 0 : odd_space_length({at_, end_});
    if (space == 0) return byte;
    at_ += space - 1;
  }
  return '\n';
}

bool Scanner::take(char wanted) {
  if (peek() != wanted) return false;
  ++at_;
  return true;
}

void Scanner::finish_line() {
  if (at_ != end_ && *at_ == '#') {
    const char* const stop = std::find_if(at_, end_, is_line_break);
    std::string comment(at_, stop);
    std::erase(comment, '\0');  // Git would take the file for binary.
    comments_.append(text::trim(comment)) += '\n';
    at_ = stop;
  }
  if (at_ == end_) return;
  // A file that was converted twice has "\r\r\n".
  const char* next = at_;
  while (next != end_ && next - at_ < 2 && *next == '\r') ++next;
  at_ = (next != end_ && *next == '\n' ? next : at_) + 1;
  ++line_;
}

bool Scanner::next_line() {
  while (peek() == '\n') {
    if (at_ == end_) return false;
    finish_line();
  }
  return true;
}

bool Scanner::end_line() {
  if (peek() != '\n') {
    if (*at_ == ',' && !field_.empty())
      return fail("write a fraction with a point, 1.5, and several values in brackets, (1, 5)");
    return fail_expecting("the end of the line");
  }
  finish_line();
  return true;
}

std::string_view Scanner::run_of(std::uint8_t classes) {
  if (peek() == '\n') return {};
  const char* const start = at_;
  const char* next = start;
  while (next != end_) {
    if ((byte_classes[static_cast<unsigned char>(*next)] & classes) != 0) {
      ++next;
    } else if (const std::size_t length = is_ascii(*next) ? 0 : letter_length({next, end_})) {
      next += length;
    } else {
      break;
    }
  }
  at_ = next;
  return {start, next};
}

std::string_view Scanner::name() { return run_of(in_name); }
std::string_view Scanner::id() { return run_of(in_id); }
std::string_view Scanner::word() { return run_of(in_word); }

bool Scanner::quoted(std::string& text) {
  const char mark = peek();
  if (mark != '"' && mark != '\'' && mark != '`') return fail_expecting("text in quotes");
  const char* stop = at_ + 1;
  bool plain = true;
  for (; stop != end_ && *stop != mark && !is_line_break(*stop); ++stop) {
    plain = plain && is_ascii(*stop) && *stop != '\\';
    if (*stop == '\\' && stop + 1 != end_ && !is_line_break(stop[1])) ++stop;
  }
  if (stop == end_ || *stop != mark)
    return fail(std::string("the closing ") + mark + " is missing; write a line break as \\n");
  std::string_view spelt{at_, stop + 1};
  at_ = stop + 1;
  if (plain) {
    text = spelt.substr(1, spelt.size() - 2);
    return true;
  }
  if (!text::is_utf8(spelt)) return fail(not_utf8);
  Result<std::string> read = text::take_quoted(spelt);
  if (!read) return fail(read.error().message + ". Paths are written with /");
  text = std::move(*read);
  return true;
}

bool Scanner::nested_value(std::string& out, int depth) {
  const char first = peek();
  if (first == '(' || first == '[' || first == '{') {
    if (depth == max_value_nesting)
      return fail("brackets nest at most " + std::to_string(max_value_nesting) + " deep");
    ++at_;
    out += first;
    return items(out, first == '(' ? ')' : first == '[' ? ']' : '}', depth + 1);
  }
  if (first == '"' || first == '\'') {
    std::string text;
    if (!quoted(text)) return false;
    out += text::quote(text);
    return true;
  }
  if (take('@')) {
    const std::string_view target = id();
    (out += '@') += target;
    return !target.empty() || fail_expecting("an object's id after @");
  }
  if (at_ != end_ && *at_ == '#')
    return fail("the value is missing; # starts a comment, so put a colour in quotes");
  const std::string_view text = word();
  out += text;
  return !text.empty() || fail_expecting("a value");
}

bool Scanner::items(std::string& out, char closing, int depth) {
  const std::uint32_t opened = line_;
  const auto unclosed = [&] {
    return fail_at(opened, std::string("the closing ") + closing + " is missing");
  };
  for (bool first = true;; first = false) {
    if (!next_line()) return unclosed();
    if (take(closing)) break;
    if (!first) out += ", ";
    if (closing == '}') {
      const std::string_view key = word();
      if (key.empty() || !take('=')) return fail_expecting("a field, as in {count = 3}");
      (out += key) += " = ";
    }
    if (!nested_value(out, depth)) return false;
    const std::uint32_t ended = line_;
    if (!next_line()) return unclosed();
    if (take(closing)) break;
    if (take(',')) continue;
    if (line_ == ended) return fail_expecting(std::string("a comma or ") + closing);
    return fail_at(ended, std::string("a comma or the closing ") + closing + " is missing");
  }
  out += closing;
  return true;
}

void Scanner::set_subject(std::string_view component, std::string_view field) {
  component_ = component;
  field_ = field;
}

bool Scanner::fail_at(std::uint32_t line, const std::string& message) {
  // Names in a damaged file can be of any length.
  const auto shortened = [](std::string_view part, std::size_t limit) {
    std::string text(part);
    text::shorten(text, limit);
    return text;
  };
  message_ = std::string(file_) + ":" + std::to_string(line) + ": ";
  if (!field_.empty()) {
    message_ += shortened(component_, 200) + (component_.empty() ? "" : ".") +
                shortened(field_, 200) + ": ";
  }
  message_ += shortened(message, 600);
  return false;
}

bool Scanner::fail_expecting(std::string_view what) {
  const std::string expected = "expected " + std::string(what) + ", but ";
  if (peek() == '\n') return fail(expected + "the line ends");
  const std::string_view rest{at_, std::find_if(at_, end_, is_line_break)};
  if (!text::is_utf8(rest)) return fail(not_utf8);
  std::string found = text::printable(rest.substr(0, 100));
  text::shorten(found, 30);
  const bool curly = rest.starts_with("“") || rest.starts_with("‘") || rest.starts_with("„");
  return fail(expected + "found " + found + (curly ? "; use straight quotes" : ""));
}

Error Scanner::error() const {
  // A conflict breaks the syntax somewhere near, but the markers are what the user must hear of.
  const std::string_view text{begin_, end_};
  std::size_t first = text.npos;
  for (const std::string_view marker : {"<<<<<<<", "|||||||", "=======", ">>>>>>>"}) {
    const std::size_t found = text.starts_with(marker) ? 0 : text.find("\n" + std::string(marker));
    first = std::min(first, found);
  }
  if (first == text.npos) return {message_};
  const auto line = std::count(text.begin(), text.begin() + first + 1, '\n') + 1;
  return {std::string(file_) + ":" + std::to_string(line) +
          ": a merge conflict is still marked here; keep one side, and delete the lines with "
          "<<<<<<<, ======= and >>>>>>>"};
}

}  // namespace vitrine::document
