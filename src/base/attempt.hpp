#pragma once

#include <exception>

namespace vitrine::detail {

// Calls `work`, and returns the exception that ended it, if any.
template <class F>
std::exception_ptr attempt(F work) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
#else
  work();
#endif
  return nullptr;
}

inline const char* message_of([[maybe_unused]] const std::exception_ptr& failure) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& exception) {
    return exception.what();
  } catch (...) {
  }
#endif
  return "it is no std::exception";
}

}  // namespace vitrine::detail
