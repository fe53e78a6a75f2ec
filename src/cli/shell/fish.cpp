// One `complete` for each flag and place, under conditions that tell where the cursor is.
#include "cli/shell/syntax.hpp"

namespace vitrine::cli {
namespace {

constexpr std::string_view fish_conditions = R"sh(
function __vitrine_is_first
    test (count (commandline -opc)) -eq 1
end

function __vitrine_wants_help
    set -l words (commandline -opc)
    test "$words[2..]" = help
end

# Whether the line is of the command $argv[1] and, if given, the cursor at its place $argv[2].
function __vitrine_at
    set -l words (commandline -opc)[2..]
    set -l command $__vitrine_default_command
    if contains -- "$words[1]" $__vitrine_commands help
        set command $words[1]
        set -e words[1]
    end
    test $command = $argv[1]; or return 1
    set -q argv[2]; or return 0
    set -l place 1
    while set -q words[1]
        if contains -- "$command $words[1]" $__vitrine_flags_with_values
            set -e words[1]
        else if not string match -q -- '-*' $words[1]
            set place (math $place + 1)
        end
        set -e words[1]
    end
    test $place -eq $argv[2]
end

# Folders, and the files with the extensions named.
function __vitrine_paths
    set -l word (commandline -ct | string replace -r -- '^--[^=]*=' '')
    set -l endings (string join '|' / \\.$argv)
    complete -C "__vitrine_any_program $word" | string replace -r '\t.*' '' |
        string match -er -- "(?:$endings)\$"
end

complete -c vitrine -e
complete -c vitrine -f
)sh";

std::string fish_word(std::string_view text) { return '\'' + escaped(text, "'\\") + '\''; }

std::string fish_offer(const Offer& offer) {
  switch (offer.kind) {
    case Offer::Kind::words:
      return " -f -a " + fish_word(spaced(offer.words));
    case Offer::Kind::folders:
      return " -f -a '(__vitrine_paths)'";
    case Offer::Kind::files:
      if (offer.words.empty()) return " -F";
      return " -f -a '(__vitrine_paths " + spaced(offer.words) + ")'";
    case Offer::Kind::nothing:
      break;
  }
  return " -f";
}

std::string fish_rule(const std::string& condition, const std::string& rule) {
  return "complete -c vitrine -n " + fish_word(condition) + rule + '\n';
}

std::string fish_flags(const CommandSyntax& command, const std::string& condition) {
  std::string rules;
  for (const Parameter& flag : command.flags) {
    std::string rule;
    for (const std::string& name : flag.flags) {
      rule += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (!flag.placeholder.empty()) rule += " -r" + fish_offer(flag.offer);
    rules += fish_rule(condition, rule + " -d " + fish_word(flag.help));
  }
  return rules;
}

}  // namespace

std::string fish_completion(const Syntax& syntax) {
  std::string names;
  std::string flags_with_values;
  std::string rules = fish_flags(syntax.program, "__vitrine_is_first");
  for (const CommandSyntax& command : syntax.commands) {
    names += ' ' + command.name;
    const std::string at = "__vitrine_at " + command.name;
    rules += '\n' + fish_rule("__vitrine_is_first; or __vitrine_wants_help",
                              " -a " + command.name + " -d " + fish_word(command.help));
    rules += fish_flags(command, at);
    for (std::size_t place = 0; place < command.places.size(); ++place) {
      const Offer& offer = command.places[place].offer;
      if (offer.kind == Offer::Kind::nothing) continue;
      rules += fish_rule(at + ' ' + std::to_string(place + 1), fish_offer(offer));
    }
    for (const Parameter& flag : command.flags) {
      if (flag.placeholder.empty()) continue;
      for (const std::string& name : flag.flags) {
        flags_with_values += " \\\n    " + fish_word(command.name + ' ' + name);
      }
    }
  }
  std::string script = "# Written by `vitrine completion fish`.\n\n";
  script += "set -g __vitrine_commands" + names + '\n';
  script += "set -g __vitrine_default_command " + syntax.default_command + '\n';
  script += "set -g __vitrine_flags_with_values" + flags_with_values + '\n';
  return script.append(fish_conditions) + rules;
}

}  // namespace vitrine::cli
