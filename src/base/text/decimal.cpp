#include "base/text/decimal.hpp"

#if !defined(_WIN32)

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>

#include "base/text/classic_locale.hpp"

namespace vitrine::text {
namespace {

template <class T>
std::from_chars_result read_with(T (*parse)(const char*, char**), const char* first,
                                 const char* last, T& value) {
  // The C library would also take spaces, a plus and hexadecimal digits.
  const std::string_view all(first, static_cast<std::size_t>(last - first));
  const std::string digits(all.substr(0, all.find_first_of("xX \t\n\v\f\r")));
  if (digits.starts_with('+')) return {first, std::errc::invalid_argument};

  const ClassicLocale classic;
  char* end = nullptr;
  errno = 0;
  const T read = parse(digits.c_str(), &end);
  const char* const stop = first + (end - digits.c_str());
  if (stop == first) return {first, std::errc::invalid_argument};
  if (errno == ERANGE && (read == 0 || std::isinf(read))) {
    return {stop, std::errc::result_out_of_range};
  }
  value = read;
  return {stop, std::errc{}};
}

}  // namespace

std::from_chars_result read_decimal(const char* first, const char* last, float& value) {
  return read_with<float>(std::strtof, first, last, value);
}

std::from_chars_result read_decimal(const char* first, const char* last, double& value) {
  return read_with<double>(std::strtod, first, last, value);
}

}  // namespace vitrine::text

#endif
