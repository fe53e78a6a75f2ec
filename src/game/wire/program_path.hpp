#pragma once

#include <string>

namespace vitrine::wire {

// The file that this process runs, with links followed. Empty if the system does not say.
[[nodiscard]] std::string program_path();

// The layout of a package, beside its program.
inline constexpr const char* package_data = "data";
inline constexpr const char* package_mark = "packaged.txt";  // in `package_data`

}  // namespace vitrine::wire
