#include "base/text/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <numeric>
#include <vector>

namespace vitrine::text {
namespace {

constexpr std::string_view escaped_bytes{"\n\r\t\0", 4};
constexpr std::string_view escape_letters = "nrt0";

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

void append_hex_byte(std::string& out, unsigned char byte) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  out += digits[byte >> 4];
  out += digits[byte & 15];
}

// C1 controls count, since terminals obey them.
bool starts_with_control(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  return first < 0x20 || first == 0x7F ||
         (first == 0xC2 && text.size() > 1 && static_cast<unsigned char>(text[1]) < 0xA0);
}

void append_escaped(std::string& out, std::string_view text, char mark) {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length != 0 && !starts_with_control(text)) {
      if (mark != 0 && (text[0] == mark || text[0] == '\\')) out += '\\';
      out.append(text.data(), length);
      text.remove_prefix(length);
      continue;
    }
    out += '\\';
    if (const std::size_t known = escaped_bytes.find(text[0]); known != std::string_view::npos) {
      out += escape_letters[known];
    } else {
      out += 'x';
      append_hex_byte(out, static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(1);
  }
}

// `text` starts after the backslash.
Result<char> take_escape(std::string_view& text) {
  const char letter = text[0];
  text.remove_prefix(1);
  if (letter == '\\' || letter == '"' || letter == '\'' || letter == '`') return letter;
  if (const std::size_t known = escape_letters.find(letter); known != std::string_view::npos) {
    return escaped_bytes[known];
  }
  unsigned char byte = 0;
  if (letter == 'x' && text.size() >= 2 &&
      std::from_chars(text.data(), text.data() + 2, byte, 16).ptr == text.data() + 2) {
    text.remove_prefix(2);
    return static_cast<char>(byte);
  }
  return Error{"\\" + printable({&letter, 1}) +
               R"( is not an escape; use \\, \", \n, \r, \t, \0, or \x and two hex digits)"};
}

// Counts a swap of two neighbours as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), current(b.size() + 1);
  std::iota(current.begin(), current.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min(
          {previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], older[j - 2] + 1);
      }
    }
  }
  return current[b.size()];
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  return text.size() -
         static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_continuation));
}

std::string printable(std::string_view text) {
  std::string out;
  append_printable(out, text);
  return out;
}

void append_printable(std::string& out, std::string_view text) { append_escaped(out, text, 0); }

std::string quote(std::string_view text, char mark) {
  std::string out(1, mark);
  append_escaped(out, text, mark);
  out += mark;
  return out;
}

Result<std::string> take_quoted(std::string_view& text) {
  const char mark = text[0];
  text.remove_prefix(1);
  std::string bytes;
  while (!text.empty()) {
    const char next = text[0];
    text.remove_prefix(1);
    if (next == mark) return bytes;
    if (next != '\\' || text.empty()) {
      bytes += next;
      continue;
    }
    const Result<char> escaped = take_escape(text);
    if (!escaped) return escaped.error();
    bytes += *escaped;
  }
  return Error{std::string("the closing ") + mark + " is missing"};
}

void shorten(std::string& text, std::size_t limit) {
  if (text.size() <= limit) return;
  while (limit > 0 && is_continuation(text[limit])) --limit;
  text.resize(limit);
  text += "…";
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string hex_text(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte byte : bytes) append_hex_byte(text, static_cast<unsigned char>(byte));
  return text;
}

std::optional<Entity> parse_entity(std::string_view text) {
  if (text == "none") return Entity{};
  if (text.starts_with('#')) text.remove_prefix(1);
  const char* const end = text.data() + text.size();
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  auto read = std::from_chars(text.data(), end, index);
  if (read.ec == std::errc{} && read.ptr != end && *read.ptr == 'v') {
    read = std::from_chars(read.ptr + 1, end, generation);
  }
  if (read.ec != std::errc{} || read.ptr != end) return std::nullopt;
  return Entity(index, generation);
}

std::optional<std::size_t> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates) {
  constexpr std::size_t compared = 100;  // bytes; the work grows with their square
  const std::string wanted = lower_case(name.substr(0, compared));
  const std::size_t allowed = (wanted.size() + 2) / 3;
  std::optional<std::size_t> best;
  std::size_t best_distance = allowed + 2;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::string candidate = lower_case(std::string_view(candidates[i]).substr(0, compared));
    std::size_t distance = edit_distance(wanted, candidate);
    if (distance > allowed) {
      // A name that is only begun ranks after every misspelt one.
      if (wanted.size() < 3 || candidate.find(wanted) == std::string::npos) continue;
      distance = allowed + 1;
    }
    if (distance < best_distance) {
      best = i;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  const std::optional<std::size_t> nearest = nearest_name(name, candidates);
  return nearest ? "; did you mean " + candidates[*nearest] + "?" : "";
}

std::string count_text(std::size_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return count_text(count) + ' ' + std::string(count == 1 ? one : many);
}

std::string bytes_text(std::size_t bytes) {
  if (bytes < 1000) return std::to_string(bytes) + " B";
  constexpr std::array units{" kB", " MB", " GB", " TB"};
  std::size_t unit = 0;
  std::size_t tenth = 100;
  while (unit + 1 < units.size() && (bytes + tenth / 2) / tenth >= 10'000) {
    ++unit;
    tenth *= 1000;
  }
  const std::size_t tenths = (bytes + tenth / 2) / tenth;
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + units[unit];
}

}  // namespace vitrine::text
