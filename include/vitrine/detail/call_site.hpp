// Where in the user's source a query or a reader was made. It tells one from another when they are
// made anew each frame, or in another run of the program.
#pragma once

#include <cstdint>

#if !defined(__clang__) && !defined(_MSC_VER)
#include <source_location>
#endif

namespace vitrine::detail::inline ecs {

struct CallSite {
  const char* file = nullptr;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

#if defined(__clang__) || defined(_MSC_VER)
  static constexpr CallSite here(const char* file = __builtin_FILE(),
                                 std::uint32_t line = __builtin_LINE(),
                                 std::uint32_t column = __builtin_COLUMN()) {
    return {file, line, column};
  }
#else
  static constexpr CallSite here(std::source_location at = std::source_location::current()) {
    return {at.file_name(), at.line(), at.column()};
  }
#endif
};

}  // namespace vitrine::detail::inline ecs
