// std::from_chars, also where the standard library has it for integers alone, as Apple's does.
#pragma once

#include <charconv>
#include <string_view>
#if !defined(__cpp_lib_to_chars)
#include <fast_float/fast_float.h>
#endif

namespace vitrine::text {

#if defined(__cpp_lib_to_chars)
using std::from_chars;
#else
// The format of a float is always std::chars_format::general.
template <class T, class... Format>
std::from_chars_result from_chars(const char* first, const char* last, T& value,
                                  [[maybe_unused]] Format... format) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto read = fast_float::from_chars(first, last, value);
    return {read.ptr, read.ec};
  } else {
    return std::from_chars(first, last, value, format...);
  }
}
#endif

// False unless all of `text` is the number.
template <class T, class... Base>
[[nodiscard]] bool read_number(std::string_view text, T& value, Base... base) {
  const auto [end, error] =
      text::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace vitrine::text
