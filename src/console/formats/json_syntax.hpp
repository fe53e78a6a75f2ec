#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vitrine::formats {

// Where `text` stops being JSON, and why. The fast parser only says that it does; this one is slow.
[[nodiscard]] std::optional<std::string> find_syntax_error(std::string_view text);

}  // namespace vitrine::formats
