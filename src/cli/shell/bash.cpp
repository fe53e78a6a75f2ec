// Tables of the commands, and one function that reads them. It needs no bash-completion package.
#include "base/lists.hpp"
#include "cli/shell/syntax.hpp"

namespace vitrine::cli {
namespace {

constexpr std::string_view bash_reader = R"sh(
# Adds what $1 offers for the word $2.
_vitrine_offer() {
  local kind=${1%% *} words=${1#* } found extension
  case $kind in
    words)
      while IFS= read -r found; do COMPREPLY+=("$found"); done < <(compgen -W "$words" -- "$2")
      ;;
    files | folders)
      compopt -o filenames 2>/dev/null
      while IFS= read -r found; do COMPREPLY+=("$found"); done < <(
        [[ $1 == files ]] || compgen -d -- "$2"
        [[ $1 != files ]] || compgen -f -- "$2"
        [[ $1 != 'files '* ]] || for extension in $words; do
          compgen -f -X "!*.$extension" -- "$2"
        done
      )
      ;;
  esac
}

_vitrine() {
  # Bash breaks words at = and :, as in --listen=localhost:2000. This joins them again.
  local words=() rest=$COMP_LINE i
  for ((i = 0; i <= COMP_CWORD; i++)); do
    if ((i == 0)) || [[ $rest == [[:space:]]* ]]; then
      words+=("${COMP_WORDS[i]}")
    else
      words[${#words[@]} - 1]+=${COMP_WORDS[i]}
    fi
    rest=${rest#"${rest%%[![:space:]]*}"}
    rest=${rest:${#COMP_WORDS[i]}}
  done

  COMPREPLY=()
  local last=$((${#words[@]} - 1)) command=${words[1]} first=2
  local commands program_flags default_command flags places offer place=0 only_places=''
  _vitrine_program
  if ((last == 2)) && [[ $command == help ]]; then
    _vitrine_offer "words $commands" "$2"
    return
  fi
  if ((last == 1)) || [[ " $commands " != *" $command "* ]]; then
    command=$default_command first=1
  fi
  _vitrine_command "$command"
  if ((last == 1)); then
    flags+=" $program_flags"
    _vitrine_offer "words $commands" "$2"
    ((${#COMPREPLY[@]} == 0)) || return 0
  fi

  for ((i = first; i < last; i++)); do
    if [[ $only_places || ${words[i]} != -* ]]; then
      place=$((place + 1))
    elif [[ ${words[i]} == -- ]]; then
      only_places=1
    elif _vitrine_value "$command ${words[i]}" && ((++i == last)); then
      _vitrine_offer "$offer" "$2"
      return
    fi
  done
  if [[ $only_places || ${words[last]} != -* ]]; then
    _vitrine_offer "${places[place]-nothing}" "$2"
  elif _vitrine_value "$command ${words[last]%%=*}" && [[ ${words[last]} == *=* ]]; then
    _vitrine_offer "$offer" "$2"
  else
    _vitrine_offer "words $flags" "$2"
  fi
}

complete -F _vitrine vitrine
)sh";

std::string bash_offer(const Offer& offer) {
  constexpr const char* kinds[] = {"nothing", "words", "files", "folders"};
  std::vector<std::string> words = offer.words;
  words.insert(words.begin(), kinds[static_cast<std::size_t>(offer.kind)]);
  return '\'' + spaced(words) + '\'';
}

std::string bash_flags(const CommandSyntax& command) {
  const auto names = mapped(command.flags, [](auto& flag) { return spaced(flag.flags); });
  return '\'' + spaced(names) + '\'';
}

}  // namespace

std::string bash_completion(const Syntax& syntax) {
  std::vector<std::string> names;
  std::string commands;
  std::string values;
  for (const CommandSyntax& command : syntax.commands) {
    names.push_back(command.name);
    const auto places = mapped(command.places, [](auto& place) { return bash_offer(place.offer); });
    commands += "    " + command.name + ") flags=" + bash_flags(command) + " places=(" +
                spaced(places) + ") ;;\n";
    for (const Parameter& flag : command.flags) {
      if (flag.placeholder.empty()) continue;
      const std::string start = '\'' + command.name + ' ';
      values += "    " + start + text::join(flag.flags, "' | " + start) +
                "') offer=" + bash_offer(flag.offer) + " ;;\n";
    }
  }
  std::string script = "# Written by `vitrine completion bash`.\n\n";
  script += "_vitrine_program() {\n  commands='" + spaced(names) + "'\n";
  script += "  program_flags=" + bash_flags(syntax.program) + '\n';
  script += "  default_command=" + syntax.default_command + "\n}\n\n";
  script += "_vitrine_command() {\n  case $1 in\n" + commands + "  esac\n}\n\n";
  script += "# Fails for a flag that takes no value.\n";
  script += "_vitrine_value() {\n  case $1 in\n" + values + "    *) return 1 ;;\n  esac\n}\n";
  return script.append(bash_reader);
}

}  // namespace vitrine::cli
