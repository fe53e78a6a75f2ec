// Pieces of the doctor's sentences.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace vitrine::diagnosis {

// "1 entity", "1,000 entities"
[[nodiscard]] std::string counted(std::size_t count, std::string_view one, std::string_view many);
// "A", "A and B", "A, B and C", "A, B, C, D, E, F and 9 more"
[[nodiscard]] std::string listed(std::span<const std::string> names);

}  // namespace vitrine::diagnosis
