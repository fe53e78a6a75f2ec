#pragma once

#include <exception>
#include <new>
#include <string>

namespace vitrine::probing {

// Runs a job of the console's that calls into the game's own code, such as a to_string. What that
// throws must not reach a game that never asked for the call.
template <class Job, class Failed>
auto guarded(Job job, [[maybe_unused]] Failed failed) -> decltype(job()) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    return job();
  } catch (const std::bad_alloc&) {
    return failed(std::string("there is not enough memory in the game"));
  } catch (const std::exception& error) {
    return failed(std::string("the game threw an exception: ") + error.what());
  } catch (...) {
    return failed(std::string("the game threw an exception"));
  }
#else
  return job();
#endif
}

}  // namespace vitrine::probing
