// std::from_chars, also where the standard library has it for integers alone, as Apple's does.
#pragma once

#include <charconv>

namespace vitrine::text {

// By way of the C library, whatever the locale. Not on Windows, which has no need of it.
std::from_chars_result read_decimal(const char* first, const char* last, float& value);
std::from_chars_result read_decimal(const char* first, const char* last, double& value);

// The format of a float is always std::chars_format::general.
template <class T, class... Format>
std::from_chars_result from_chars(const char* first, const char* last, T& value,
                                  [[maybe_unused]] Format... format) {
  if constexpr (requires { std::from_chars(first, last, value, format...); }) {
    return std::from_chars(first, last, value, format...);
  } else {
    return read_decimal(first, last, value);
  }
}

}  // namespace vitrine::text
