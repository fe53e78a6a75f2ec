#pragma once

#include <string>
#include <string_view>

namespace vitrine::formats {

// What typeid(T).name() gave under GCC, Clang or MSVC, spelled as type_of<T>() spells it:
// "N4game6HealthE" and "struct game::Health" are both "game::Health". A name that is not understood
// comes back as it is.
[[nodiscard]] std::string readable_type_name(std::string_view typeid_name);

}  // namespace vitrine::formats
