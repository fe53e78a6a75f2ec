#include "cli/command_line.hpp"

#include <vitrine/version.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <sstream>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "cli/shell/syntax.hpp"
#include "cli/terminal.hpp"

namespace vitrine::cli {
namespace {

constexpr const char* recording_help = "A .vrec file";
constexpr const char* default_command = "console";

Words examples() {
  return {"vitrine new my-game --template 2d --lua && vitrine run my-game",
          "vitrine capture -o world.vsnap",
          "vitrine query world.vsnap 'Health.hp < 10, !Frozen' --sort Health.hp --limit 20",
          "vitrine set 'Player' Health.hp 100",
          "vitrine record -o run.vrec --frames 600",
          "vitrine history run.vrec '#42' Health.hp"};
}

std::string footer() {
  return "With no command, the window opens: vitrine [--listen HOST:PORT] [FILE]\n\nExamples:\n  " +
         text::join(examples(), "\n  ") +
         "\n\n'vitrine COMMAND --help' describes a command. The exit status is 0 on success, 1 if "
         "the job\nfailed, and 2 for a wrong call.";
}

void add_commands(CLI::App& app, Call& call, Offers& offers) {
  Options& options = call.options;
  const char* group = "The window";
  const auto add = [&](const char* name, void (*command)(const Options&), const char* help,
                       Call::Sort window = Call::Sort::window) {
    CLI::App* added = app.add_subcommand(name, help)->group(group)->callback([=, &call] {
      call.sort = command != nullptr ? Call::Sort::command : window;
      call.command = command;
    });
    return Flags(*added, options, offers);
  };
  add("console", nullptr, "Open the console")
      .word("FILE", options.file, file_help, false)
      .snapshots()
      .program()
      .listen();
  add("edit", nullptr, "Open the editor, which runs the project's code", Call::Sort::editor)
      .word("DIR", options.project.folder, "A project (default: the start screen)", false)
      .folders();

  group = "On a snapshot or a recording";
  add("info", run_info, "Count its entities, types and archetypes").file().json();
  add("query", run_query, "Print the entities that match a query").file().query().rows();
  add("stats", run_stats, "Summarise a field, with a histogram")
      .file()
      .word("FIELD", options.field, "Such as Health.hp")
      .word("EXPR", options.query, "Only the entities that match this query", false)
      .bins()
      .json();
  add("diff", run_diff, "Show what was spawned, destroyed and changed between two")
      .word("A", options.file, "The earlier file")
      .snapshots()
      .word("B", options.other_file, "The later file; of two recordings, it says where they part",
            false)
      .snapshots()
      .frame()
      .program()
      .frame_number("--from", options.from,
                    "This frame of A instead; B may then be left out. Of two recordings, the first "
                    "to compare")
      .tolerance()
      .limit("List at most N entities of each kind (default: 20)")
      .json();
  add("export", run_export, "Convert it").file().output("Ends in .vsnap, .json or .csv").exports();
  add("doctor", run_doctor, "Look for bugs and waste; the exit status is 1 if there are errors")
      .word("FILE", options.file, file_help)
      .snapshots()
      .frame_range()
      .ignore()
      .flag("--strict", options.strict, "Exit with 1 on advice too, not only on errors")
      .json();

  group = "On a recording";
  add("history", run_history, "List the changes of a field or an entity, and who made each")
      .word("FILE", options.file, recording_help)
      .recordings()
      .word("ENTITY", options.entity, "Such as '#42'; or else a resource's field")
      .word("FIELD", options.field, "Such as Health.hp (default: what came and went)", false)
      .flag("--values", options.values, "With no FIELD, list every field's changes too")
      .frame_range()
      .limit("Print only the last N")
      .json();
  add("find", run_find, "Find the first frame in which a query matches, and the system behind it")
      .word("FILE", options.file, recording_help)
      .recordings()
      .query()
      .flag("--within-frames", options.within_frames, "Look after each system, not only each frame")
      .frame_range()
      .json();

  group = "On a running game";
  add("record", run_record, "Wait for a game, and record its frames")
      .output(recording_help)
      .recordings()
      .recording()
      .live()
      .json();
  add("break", run_break, "Wait until an entity starts to match a query, and name the system")
      .query()
      .trigger()
      .output("Save a snapshot of that moment", false)
      .exports()
      .program()
      .live()
      .json();
  add("rewind", run_rewind, "Put it back to the end of a frame that it remembers, and let it go on")
      .frame_number("--frame", options.frame, "The frame to go back to (required)")
      .output("Save a snapshot of that moment", false)
      .exports()
      .live()
      .json();
  add("capture", run_capture, "Wait for a game, and save one snapshot")
      .output("A .vsnap file, unless it ends in .json or .csv")
      .exports()
      .program()
      .live()
      .json();
  add("watch", run_watch, "Print the changes of the entities that match a query")
      .query()
      .tolerance()
      .limit("Stop after N lines")
      .program()
      .live()
      .json("Print each line as a JSON object");
  add("systems", run_systems, "List its systems, with their time in the last frame").live().json();
  add("set", run_set, "Set a field of the entities that match a query, or of a resource")
      .query()
      .word("FIELD", options.field, "Such as Health.hp or Position")
      .word("VALUE", options.value, "Such as 100, Red or '{x: 1, y: 2}'; put -- before -inf")
      .program()
      .live()
      .json();
  add("add", run_add, "Add components to the entities that match")
      .query()
      .components()
      .program()
      .live()
      .json();
  add("remove", run_remove, "Remove components from them")
      .query()
      .components()
      .program()
      .live()
      .json();
  add("spawn", run_spawn, "Make an entity").components(false).live().json();
  add("clone", run_clone, "Copy the entities that match a query").query().program().live().json();
  add("destroy", run_destroy, "Destroy the entities that match a query")
      .query()
      .program()
      .live()
      .json();

  group = "On a project";
  add("new", run_new, "Make a project from a template")
      .word("DIR", options.project.folder, "A new or empty folder")
      .folders()
      .project_template();
  add("build", run_build, "Compile its C++").project().release().other_system().json();
  add("run", run_run, "Build and play it; each file that is saved reaches the running game")
      .project()
      .playing()
      .release()
      .json();
  add("package", run_package, "Make a folder and an archive that run on other machines")
      .project()
      .text("-o,--output", "DIR", options.output, "The package's folder (default: in dist/)")
      .folders()
      .other_system()
      .json();

  group = "For the shell";
  add("completion", nullptr, "Print a script that completes commands, flags and files",
      Call::Sort::nothing)
      .word("SHELL", options.value, "bash, zsh or fish")
      .one_of({"bash", "zsh", "fish"});
  add("man-page", nullptr, "Print this help as a page for man", Call::Sort::nothing);
}

CommandSyntax syntax_of(const CLI::App& command, const Offers& offers) {
  CommandSyntax syntax{command.get_name(), command.get_group(), command.get_description()};
  for (const CLI::Option* option : command.get_options()) {
    Parameter parameter{.help = option->get_description(),
                        .required = option->get_required(),
                        .repeats = option->get_expected_max() > 1};
    if (const auto found = offers.find(option); found != offers.end())
      parameter.offer = found->second;
    if (option->get_positional()) {
      parameter.placeholder = option->get_single_name();
      syntax.places.push_back(std::move(parameter));
      continue;
    }
    for (const std::string& name : option->get_snames()) parameter.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) parameter.flags.push_back("--" + name);
    if (option->get_items_expected_max() > 0) parameter.placeholder = option->get_type_name();
    syntax.flags.push_back(std::move(parameter));
  }
  return syntax;
}

// The commands that describe the parser itself.
void print_for_shell(const CLI::App& app, const Offers& offers, const std::string& shell) {
  Syntax syntax{syntax_of(app, offers), {}, default_command, examples(), VITRINE_VERSION_STRING};
  for (const CLI::App* command : app.get_subcommands({})) {
    syntax.commands.push_back(syntax_of(*command, offers));
  }
  if (app.got_subcommand("man-page")) return print(man_page(syntax));
  if (shell == "bash") return print(bash_completion(syntax));
  print(shell == "zsh" ? zsh_completion(syntax) : fish_completion(syntax));
}

// The first word may be left out for the window, so a misspelt command must not pass for a file.
void name_the_command(const CLI::App& app, std::vector<std::string>& words) {
  const auto names = mapped(app.get_subcommands({}), &CLI::App::get_name);
  const std::string first = words.empty() ? "-" : words[0];
  if (first == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
    return;
  }
  if (first == "-h" || first == "--help" || first == "--version" || contains(names, first)) {
    return;
  }
  std::error_code ignored;
  if (!first.starts_with('-') && first.find_first_of("./\\") == std::string::npos &&
      !std::filesystem::is_regular_file(first, ignored)) {
    const std::optional<std::size_t> nearest = text::nearest_name(first, names);
    throw wrong_call(
        "unknown command " + text::quote(first) + "; " +
        (nearest ? "did you mean " + names[*nearest] + "?" : "'vitrine --help' lists them"));
  }
  words.insert(words.begin(), default_command);
}

}  // namespace

Call parse_command_line(std::vector<std::string> words) {
  Call call;
  CLI::App app("Vitrine shows, searches and edits the entities of a running game.", "vitrine");
  app.set_version_flag("--version", "vitrine " VITRINE_VERSION_STRING,
                       "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  Offers offers;
  add_commands(app, call, offers);
  app.footer(footer());
  name_the_command(app, words);
  const std::string command = words[0];
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
    if (call.sort == Call::Sort::nothing) print_for_shell(app, offers, call.options.value);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) {
      throw wrong_call(text::printable(error.what()) + "; see 'vitrine " + command + " --help'");
    }
    std::ostringstream answer;
    app.exit(error, answer);
    print(answer.str());
    call.sort = Call::Sort::nothing;
  }
  return call;
}

}  // namespace vitrine::cli
