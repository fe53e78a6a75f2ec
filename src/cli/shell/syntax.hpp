// The command line as plain data. It is read off the parser, so what is written from it cannot
// drift from what the program accepts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"

namespace vitrine::cli {

// What a shell can offer for a value.
struct Offer {
  enum class Kind : std::uint8_t { nothing, words, files, folders };

  Kind kind = Kind::nothing;
  std::vector<std::string> words;  // For files, their extensions; none is any file.
};

struct Parameter {
  std::vector<std::string> flags;  // {"-o", "--output"}; none if it is known by its place
  std::string placeholder;         // "FILE"; empty for a flag without a value
  std::string help;
  Offer offer;
  bool required = false;
  bool repeats = false;
};

struct CommandSyntax {
  std::string name;
  std::string group;
  std::string help;
  std::vector<Parameter> places;
  std::vector<Parameter> flags;
};

struct Syntax {
  CommandSyntax program;  // with the flags that stand in place of a command
  std::vector<CommandSyntax> commands;
  std::string default_command;
  std::vector<std::string> examples;
  std::string version;
};

[[nodiscard]] std::string bash_completion(const Syntax& syntax);
[[nodiscard]] std::string zsh_completion(const Syntax& syntax);
[[nodiscard]] std::string fish_completion(const Syntax& syntax);
[[nodiscard]] std::string man_page(const Syntax& syntax);

[[nodiscard]] inline std::string spaced(const std::vector<std::string>& words) {
  return text::join(words, " ");
}

// With a backslash before each of the `special` letters.
[[nodiscard]] inline std::string escaped(std::string_view plain, std::string_view special) {
  std::string safe;
  for (const char letter : plain) {
    if (special.find(letter) != std::string_view::npos) safe += '\\';
    safe += letter;
  }
  return safe;
}

}  // namespace vitrine::cli
