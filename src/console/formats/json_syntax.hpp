#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vitrine::formats {

// Where `text` stops being JSON, and why. It is slow, so call it only once parsing has failed.
[[nodiscard]] std::optional<std::string> find_syntax_error(std::string_view text);

}  // namespace vitrine::formats
