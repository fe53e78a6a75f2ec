// Text from a game is any bytes. These make it fit to show, and read it back.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text/encoding.hpp"

#include "base/letters.hpp"

namespace vitrine::text {

[[nodiscard]] std::size_t count_characters(std::string_view text);

// One line of valid UTF-8: control characters and stray bytes become \n, \0, \xE9 and the like.
[[nodiscard]] std::string printable(std::string_view text);
void append_printable(std::string& out, std::string_view text);

// Like printable(), between `mark`s, and so that take_quoted() gives the same bytes back.
[[nodiscard]] std::string quote(std::string_view text, char mark = '"');
// Reads the quoted text that `text` starts with, and removes it from `text`.
Result<std::string> take_quoted(std::string_view& text);

// Cuts valid UTF-8 to at most `limit` bytes and an ellipsis, if it is longer.
void shorten(std::string& text, std::size_t limit);

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);
[[nodiscard]] std::string hex_text(std::span<const std::byte> bytes);

// Reads "#42", "#42v3" or "none". The '#' may be left out, since shells take it for a comment.
[[nodiscard]] std::optional<Entity> parse_entity(std::string_view text);

// The index of the candidate that `name` most likely misspells, if any is close.
[[nodiscard]] std::optional<std::size_t> nearest_name(std::string_view name,
                                                      std::span<const std::string> candidates);
// "; did you mean X?", or nothing if none is close.
[[nodiscard]] std::string suggestion(std::string_view name,
                                     std::span<const std::string> candidates);

[[nodiscard]] std::string count_text(std::size_t count);  // "1,000,000"
[[nodiscard]] std::string bytes_text(std::size_t bytes);  // "512 B", "56.2 MB"
// "1 entity", "2,000 entities"
[[nodiscard]] std::string counted(std::size_t count, std::string_view one, std::string_view many);

}  // namespace vitrine::text
