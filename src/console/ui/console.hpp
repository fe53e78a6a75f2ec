// The console window's entry point. This header is free of Qt.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace vitrine::app {

struct ConsoleOptions {
  std::string listen;  // "HOST:PORT". Empty: the address last chosen in the window, or the default.
  std::string token;   // Needed to listen beyond loopback.
  std::string file;    // A snapshot or a recording to open at the start.
  std::vector<std::string> programs;  // Where to look first for debug information.
};

// Shows the window and returns the program's exit status once it is closed. Prints "listening on
// HOST:PORT" to stderr once bound. With no display it says so and returns 1.
int run_console(const ConsoleOptions& options);

// Calls `show` while there is a Qt application, for any window of this program.
int run_application(const std::function<int()>& show);

}  // namespace vitrine::app
