#pragma once

#include <string>
#include <string_view>

namespace vitrine::text {

// A text file's bytes without their byte-order mark. UTF-16, which Windows PowerShell writes, is
// converted into `storage`.
[[nodiscard]] std::string_view to_utf8(std::string_view bytes, std::string& storage);

}  // namespace vitrine::text
