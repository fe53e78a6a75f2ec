// One call of _arguments for each command. The script works both on $fpath and sourced.
#include "cli/shell/syntax.hpp"

namespace vitrine::cli {
namespace {

constexpr std::string_view zsh_reader = R"sh(
_vitrine() {
  local -a commands program_flags specs
  local default_command
  _vitrine_program
  if (( CURRENT == 3 )) && [[ $words[2] == help ]]; then
    _describe -t commands command commands
    return
  elif (( CURRENT > 2 )) && _vitrine_command $words[2]; then
    local curcontext=${curcontext%:*:*}:vitrine-$words[2]:
    shift words
    (( CURRENT-- ))
  else
    _vitrine_command $default_command
    if (( CURRENT == 2 )); then
      _describe -t commands command commands && return
      specs+=($program_flags)
    fi
  fi
  _arguments -S : $specs
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _vitrine "$@"
else
  compdef _vitrine vitrine
fi
)sh";

std::string zsh_word(std::string_view text) { return '"' + escaped(text, "\"\\$`") + '"'; }

// ":FILE:_files"
std::string zsh_value(const Parameter& parameter, const std::string& label) {
  const Offer& offer = parameter.offer;
  const std::string start = ':' + escaped(label, ":\\") + ':';
  switch (offer.kind) {
    case Offer::Kind::words:
      return start + '(' + spaced(offer.words) + ')';
    case Offer::Kind::folders:
      return start + "_files -/";
    case Offer::Kind::files:
      if (offer.words.empty()) return start + "_files";
      return start + "_files -g '*.(" + text::join(offer.words, "|") + ")(-.)'";
    case Offer::Kind::nothing:
      break;
  }
  return start + ' ';
}

std::string zsh_specs(const CommandSyntax& command) {
  std::string specs = "(";
  const auto add = [&](const std::string& spec) { specs += "\n      " + zsh_word(spec); };
  for (const Parameter& flag : command.flags) {
    const bool has_value = !flag.placeholder.empty();
    for (const std::string& name : flag.flags) {
      std::string spec = flag.repeats ? "*" : '(' + spaced(flag.flags) + ')';
      spec += name;
      if (has_value) spec += name.starts_with("--") ? '=' : '+';
      spec += '[' + escaped(flag.help, "[]:\\") + ']';
      add(has_value ? spec + zsh_value(flag, flag.placeholder) : spec);
    }
  }
  for (const Parameter& place : command.places) {
    add((place.repeats ? "*" : "") + zsh_value(place, place.placeholder + " - " + place.help));
  }
  return specs + ')';
}

}  // namespace

std::string zsh_completion(const Syntax& syntax) {
  std::string names;
  std::string commands;
  for (const CommandSyntax& command : syntax.commands) {
    names += "\n      " + zsh_word(command.name + ':' + command.help);
    commands += "    (" + command.name + ") specs=" + zsh_specs(command) + " ;;\n";
  }
  std::string script = "#compdef vitrine\n# Written by `vitrine completion zsh`.\n\n";
  script += "_vitrine_program() {\n  commands=(" + names + ")\n";
  script += "  program_flags=" + zsh_specs(syntax.program) + '\n';
  script += "  default_command=" + syntax.default_command + "\n}\n\n";
  script += "_vitrine_command() {\n  case $1 in\n" + commands + "    (*) return 1 ;;\n  esac\n}\n";
  return script.append(zsh_reader);
}

}  // namespace vitrine::cli
