#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"

namespace vitrine::cli {

struct Call {
  // nothing: the parser has answered by itself, as for --help.
  enum class Sort { command, window, editor, nothing };

  Sort sort = Sort::window;
  void (*command)(const Options&) = nullptr;
  Options options;
};

// `words` are the arguments without the program's name. Throws a Failure for a wrong call.
[[nodiscard]] Call parse_command_line(std::vector<std::string> words);

}  // namespace vitrine::cli
