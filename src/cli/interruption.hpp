#pragma once

#include <csignal>

namespace vitrine::cli {

// A signal handler can reach nothing but globals.
inline volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C sets `interrupted`, and the second ends the program at once.
inline void catch_interruptions() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      interrupted = 1;
      std::signal(caught, SIG_DFL);
    });
  }
}

}  // namespace vitrine::cli
