#include "cli/shell/syntax.hpp"

namespace vitrine::cli {
namespace {

constexpr std::string_view man_ending = R"roff(.SH ENVIRONMENT
.TP
.B VITRINE_CONSOLE
Read by a game: the \fIHOST:PORT\fR of its console, or \fBoff\fR.
.TP
.B VITRINE_TOKEN
The secret that a console and its games share.
Listening beyond loopback needs one.
.TP
.B CXX
The compiler for a project's C++.
.SH EXIT STATUS
0 on success, 1 if the job failed, and 2 for a wrong call.
.SH SEE ALSO
\fBvitrine\-host\fR plays a project for \fBrun\fR and \fBedit\fR.
\fBvitrine\-host \-\-help\fR lists its flags, for starting it in a debugger.
.PP
The whole manual starts at \fIshare/doc/vitrine/README.md\fR in the prefix that holds this page.
)roff";

// Such that what is copied from the page works in a shell.
std::string roff(std::string_view text) {
  std::string safe = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    if (letter == '\\') {
      safe += "\\e";
    } else if (letter == '\'') {
      safe += "\\(aq";
    } else {
      safe += escaped({&letter, 1}, "-");
    }
  }
  return safe;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }

// "-o, --output FILE"
std::string man_name(const Parameter& parameter) {
  std::vector<std::string> words;
  if (!parameter.flags.empty()) words.push_back(bold(text::join(parameter.flags, ", ")));
  if (!parameter.placeholder.empty())
    words.push_back("\\fI" + roff(parameter.placeholder) + "\\fR");
  return spaced(words);
}

std::string man_call(const CommandSyntax& command) {
  std::string call = bold("vitrine " + command.name);
  for (const Parameter& place : command.places) {
    const std::string name = man_name(place) + (place.repeats ? "..." : "");
    call += place.required ? ' ' + name : " [" + name + ']';
  }
  for (const Parameter& flag : command.flags) {
    if (flag.required) call += ' ' + man_name({{flag.flags.front()}, flag.placeholder});
  }
  return call;
}

std::string man_list(const std::vector<Parameter>& parameters) {
  std::string list;
  for (const Parameter& parameter : parameters) {
    list += ".TP\n" + man_name(parameter) + '\n' + roff(parameter.help) + '\n';
  }
  return list;
}

}  // namespace

std::string man_page(const Syntax& syntax) {
  std::string page = ".TH VITRINE 1 \"\" \"Vitrine " + syntax.version + "\"\n.ad l\n.nh\n";
  page += ".SH NAME\nvitrine \\- console and editor for games that are made of entities\n";
  page += ".SH SYNOPSIS\n\\fBvitrine\\fR [\\fICOMMAND\\fR] [\\fIARGUMENT\\fR...]\n";
  page += ".SH DESCRIPTION\n" + roff(syntax.program.help) + "\nWith no command, it runs " +
          bold(syntax.default_command) + ".\n" + man_list(syntax.program.flags);
  page += ".SH COMMANDS\n";
  std::string group;
  for (const CommandSyntax& command : syntax.commands) {
    if (group != command.group) page += ".SS " + roff(command.group) + '\n';
    group = command.group;
    std::vector<Parameter> parameters = command.places;
    for (const Parameter& flag : command.flags) {
      if (flag.flags.back() != "--help") parameters.push_back(flag);
    }
    page += ".TP\n" + man_call(command) + '\n' + roff(command.help) + ".\n";
    if (!parameters.empty()) page += ".RS\n" + man_list(parameters) + ".RE\n";
  }
  page += ".SH EXAMPLES\n.nf\n";
  for (const std::string& example : syntax.examples) page += roff(example) + '\n';
  return page.append(".fi\n").append(man_ending);
}

}  // namespace vitrine::cli
