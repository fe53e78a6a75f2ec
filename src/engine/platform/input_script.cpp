#include "engine/platform/input_script.hpp"

#include <algorithm>
#include <utility>

#include "base/file_io.hpp"
#include "base/text/decimal.hpp"
#include "base/text/encoding.hpp"
#include "base/text/text.hpp"
#include "engine/platform/controls.hpp"

namespace vitrine::runtime {
namespace {

// Empty at the end of the line, or at a comment.
std::string_view take_word(std::string_view& text) {
  text = text::trim(text);
  if (text.starts_with('#')) text = {};
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

template <class T>
bool read_number(std::string_view word, T& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  return text::read_number(word, number) && std::isfinite(number);
}

Status check_header(std::string_view line) {
  int version = 0;
  if (take_word(line) != "vitrine" || take_word(line) != "input" ||
      !read_number(take_word(line), version) || version < 1 || !take_word(line).empty()) {
    return Error{"an input script starts with the line \"vitrine input 1\""};
  }
  if (version == 1) return {};
  return Error{"this is version " + std::to_string(version) +
               " of the input format, and this Vitrine reads version 1; use a newer Vitrine"};
}

}  // namespace

Result<InputScript::Line> InputScript::parse_line(std::string_view text, const Input& input) {
  Line line;
  if (!read_number(take_word(text), line.frame)) {
    return Error{"a line starts with a frame's number, as in \"30 jump tap\""};
  }
  line.text = take_word(text);
  const bool is_known = input.knows(line.text);
  if (!is_known && line.text == "text") {
    line.kind = Line::Kind::text;
    line.text = text::trim(std::exchange(text, {}));
  } else if (!is_known && line.text == "mouse") {
    line.kind = Line::Kind::mouse;
    if (!read_number(take_word(text), line.value.x) ||
        !read_number(take_word(text), line.value.y)) {
      return Error{"\"mouse\" takes x and y in pixels"};
    }
  } else if (!is_known && line.text == "wheel") {
    line.kind = Line::Kind::wheel;
    if (!read_number(take_word(text), line.value.x)) {
      return Error{"\"wheel\" takes a number of notches"};
    }
  } else if (!is_known) {
    return Error{unknown_name(line.text, input.actions())};
  } else if (const std::string_view word = take_word(text); word == "tap") {
    line.kind = Line::Kind::tap;
  } else if (word == "down") {
    line.value.x = 1;
  } else if (word != "up" && (!read_number(word, line.value.x) || std::abs(line.value.x) > 1)) {
    return Error{"\"" + line.text + "\" takes down, up, tap or a number from -1 to 1"};
  }
  if (const std::string_view rest = take_word(text); !rest.empty()) {
    return Error{"\"" + std::string{rest} + "\" is one word too many; a comment starts with #"};
  }
  return line;
}

Result<InputScript> InputScript::parse(std::string_view text, const std::string& file,
                                       const Input& input) {
  std::string converted;
  const Result<std::string_view> decoded = text::to_utf8(text, converted);
  if (!decoded) return Error{file + ": " + decoded.error().message};
  text = *decoded;
  InputScript script;
  bool has_header = false;
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text::trim(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    if (line.empty() || line.starts_with('#')) continue;
    const auto here = [&](const Error& error) {
      return Error{file + ":" + std::to_string(number) + ": " + error.message};
    };
    if (!std::exchange(has_header, true)) {
      if (const Status header = check_header(line); !header) return here(header.error());
      continue;
    }
    Result<Line> parsed = parse_line(line, input);
    if (!parsed) return here(parsed.error());
    script.lines_.push_back(*std::move(parsed));
  }
  if (!has_header) return Error{file + ": " + check_header({}).error().message};
  std::ranges::stable_sort(script.lines_, {}, &Line::frame);
  return script;
}

Result<InputScript> InputScript::read(const std::string& path, const Input& input) {
  const auto file = detail::read_whole_file(path);
  if (!file) return file.error();
  return parse({reinterpret_cast<const char*>(file->bytes.data()), file->bytes.size()}, path,
               input);
}

void InputScript::inject(const Line& line, Input& input) {
  // Names were checked, and an action never goes away.
  switch (line.kind) {
    case Line::Kind::tap:
      static_cast<void>(input.inject(line.text, 1));
      [[fallthrough]];
    case Line::Kind::set:
      return static_cast<void>(input.inject(line.text, line.value.x));
    case Line::Kind::mouse:
      return input.inject_mouse(line.value);
    case Line::Kind::wheel:
      return input.inject_wheel(line.value.x);
    case Line::Kind::text:
      return input.inject_text(line.text);
  }
}

void InputScript::play(std::uint64_t frame, Input& input) {
  const auto inject_before = [&](std::uint64_t end) {
    for (; next_line_ < lines_.size() && lines_[next_line_].frame < end; ++next_line_) {
      inject(lines_[next_line_], input);
    }
  };
  if (frame != next_frame_) {
    const std::string unseen = input.save_unseen(false);
    input.release_all();
    input.forget_mouse();
    next_line_ = 0;
    inject_before(frame);
    input.begin_frame();
    input.restore_unseen(unseen, false);
  }
  next_frame_ = frame + 1;
  inject_before(next_frame_);
}

}  // namespace vitrine::runtime
