// Catches the message of a misuse, which would otherwise end the program.
#pragma once

#include "support/exceptions.hpp"

#include <vitrine/world.hpp>

#include <stdexcept>
#include <string>

#if !GTEST_HAS_EXCEPTIONS
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace vitrine::test {

#if GTEST_HAS_EXCEPTIONS

struct Misuse : std::logic_error {
  using std::logic_error::logic_error;
};

// Options that turn each misuse into an exception.
inline WorldOptions throwing() {
  return {.on_misuse = [](std::string_view message) { throw Misuse{std::string{message}}; }};
}

// The message of the misuse that `call` commits.
template <class F>
std::string misuse_of(F call) {
  try {
    call();
  } catch (const Misuse& misuse) {
    return misuse.what();
  }
  return "no misuse";
}

#else

// With no way to unwind, the call is made in a copy of the process, which ends at the misuse.
inline int misuse_pipe[2] = {-1, -1};

inline WorldOptions throwing() {
  return {.on_misuse = [](std::string_view message) {
    _exit(write(misuse_pipe[1], message.data(), message.size()) > 0 ? 0 : 1);
  }};
}

template <class F>
std::string misuse_of(F call) {
  if (pipe(misuse_pipe) != 0) return "no pipe";
  const pid_t copy = fork();
  if (copy == 0) {
    call();
    _exit(0);
  }
  close(misuse_pipe[1]);
  char message[4096];
  const ssize_t size = read(misuse_pipe[0], message, sizeof message);
  close(misuse_pipe[0]);
  waitpid(copy, nullptr, 0);
  return size > 0 ? std::string(message, static_cast<std::size_t>(size)) : "no misuse";
}

#endif

}  // namespace vitrine::test
