#include "cli/command_line.hpp"

#include <vitrine/version.h>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>
#include <sstream>

#include "analysis/number.hpp"
#include "cli/commands.hpp"
#include "cli/shell/syntax.hpp"
#include "cli/terminal.hpp"
#include "text/text.hpp"
#include "wire/address.hpp"

namespace vitrine::cli {
namespace {

constexpr const char* query_help = "A query, such as 'Position, !Frozen, Health.hp < 10'";
constexpr const char* file_help = "A .vsnap or .vrec file, or JSON from Vitrine or VECS";
constexpr const char* recording_help = "A .vrec file";
constexpr const char* default_command = "console";

using Words = std::vector<std::string>;
// What shells complete, which CLI11 has no place for.
using Offers = std::map<const CLI::Option*, Offer>;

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

// Adds the flags of one command.
class Flags {
 public:
  Flags(CLI::App& app, Options& options, Offers& offers)
      : app_(app), options_(options), offers_(offers) {}

  // These three say what the value of the last word or flag is.
  Flags& files(Words extensions = {}) { return offer({Offer::Kind::files, std::move(extensions)}); }
  Flags& folders() { return offer({Offer::Kind::folders}); }
  Flags& one_of(const Words& choices) {
    app_.get_options().back()->transform(CLI::IsMember(choices, CLI::ignore_case).description(""));
    return offer({Offer::Kind::words, choices});
  }

  Flags& snapshots() { return files({"vsnap", "vrec", "json"}); }
  Flags& recordings() { return files({"vrec"}); }
  Flags& exports() { return files({"vsnap", "json", "csv"}); }

  Flags& word(const char* name, std::string& target, const char* help, bool required = true) {
    app_.add_option(name, target, help)->required(required)->type_name("");
    return *this;
  }

  Flags& flag(const char* name, bool& target, const char* help) {
    app_.add_flag(name, target, help);
    return *this;
  }

  Flags& frame_number(const char* name, std::optional<std::uint64_t>& target, const char* help) {
    return number(name, "N", help, {0, 9e15, true},
                  [&target](double value) { target = static_cast<std::uint64_t>(value); });
  }

  Flags& frame() {
    return frame_number("--frame", options_.frame,
                        "Of a recording, this frame (default: the last)");
  }

  Flags& file() { return word("FILE", options_.file, file_help).snapshots().frame(); }

  // Of every command that goes through a recording.
  Flags& frame_range() {
    return frame_number("--from", options_.from, "Start at this frame (default: the first)")
        .frame_number("--frame", options_.frame, "End with this frame (default: the last)");
  }

  Flags& ignore() {
    app_.add_option("--ignore", options_.ignored, "Pass over findings, such as padding or nan:Aim")
        ->allow_extra_args(false)
        ->type_name("KIND[:SUBJECT]");
    return *this;
  }

  Flags& recording() {
    return number("--frames", "N", "Stop after N frames (default: at Ctrl-C or the game's end)",
                  {1, 9e15, true},
                  [&options = options_](double value) {
                    options.frames = static_cast<std::uint64_t>(value);
                  })
        .flag("--past", options_.past, "Start with the frames that the game remembers")
        .flag("--no-detail", options_.no_detail, "Cost the game less: do not note who wrote what");
  }

  Flags& trigger() {
    CLI::Option* changes =
        app_.add_option("--changes", options_.field, "Stop when this field changes in a match")
            ->type_name("FIELD");
    app_.add_flag("--dies", options_.dies, "Stop when a match is destroyed")->excludes(changes);
    return flag("--trap", options_.trap, "Also stop in the game's native debugger");
  }

  Flags& query() { return word("EXPR", options_.query, query_help); }

  Flags& components(bool required = true) {
    app_.add_option("COMPONENT", options_.components, "Such as Health, 'tag(47)' or 'ChildOf(#42)'")
        ->required(required)
        ->type_name("");
    return *this;
  }

  Flags& output(const char* help, bool required = true) {
    app_.add_option("-o,--output", options_.output, help)->required(required)->type_name("FILE");
    return *this;
  }

  Flags& json(const char* help = "Print the result as JSON") {
    app_.add_flag("--json", options_.json, help);
    return *this;
  }

  Flags& limit(const char* help) {
    return number("--limit", "N", help, {0, 1e18, true}, [&options = options_](double value) {
      options.limit = static_cast<std::size_t>(value);
    });
  }

  Flags& tolerance() {
    return number("--tolerance", "X", "Count floating-point values at most X apart as equal",
                  {0, 1e308}, [&options = options_](double value) { options.tolerance = value; });
  }

  Flags& bins() {
    return number(
        "--bins", "N", "Make at most N bins (default: 20)", {2, 10'000, true},
        [&options = options_](double value) { options.bins = static_cast<std::size_t>(value); });
  }

  Flags& listen() {
    const auto set = [&options = options_](const std::string& text) {
      const Result<wire::Address> address = wire::parse_address(text);
      if (!address) throw CLI::ValidationError("--listen", address.error().message);
      options.listen = text;
    };
    app_.add_option_function<std::string>(
            "--listen", set,
            "Where games connect (default: 127.0.0.1:2000); port 0 picks a free one")
        ->type_name("HOST:PORT");
    return *this;
  }

  // Of every command that waits for a game.
  Flags& live() {
    listen().number("--timeout", "S", "Give up if no game connects or answers for S seconds",
                    {0, 1e9}, [&options = options_](double value) { options.timeout = value; });
    app_.add_option("--game", options_.game,
                    "Wait for the game with this name, World or process id")
        ->type_name("NAME");
    return *this;
  }

  Flags& rows() {
    app_.add_flag("--count", options_.count, "Print only how many entities match");
    text("--format", "FORMAT", options_.format, "table (the default), csv, tsv or json")
        .one_of({"table", "csv", "tsv", "json"});
    app_.add_flag_callback(
            "--json", [&options = options_] { options.format = "json"; }, "Short for --format json")
        ->excludes("--format");
    app_.add_option("--columns", options_.columns, "Only these, such as Position,Health.hp")
        ->allow_extra_args(false)
        ->type_name("FIELDS");
    CLI::Option* sort =
        app_.add_option("--sort", options_.sort, "Sort by a field, or by entity or archetype")
            ->type_name("FIELD");
    app_.add_flag("--descending", options_.descending, "Sort from the highest down")->needs(sort);
    return limit("Print at most N rows (default: all, or 100 on a terminal)");
  }

  Flags& text(const char* name, const char* placeholder, std::string& target, const char* help) {
    app_.add_option(name, target, help)->type_name(placeholder);
    return *this;
  }

  Flags& project() {
    return word("DIR", options_.project.folder, "The project (default: the current folder)", false)
        .folders();
  }

  Flags& release() { return flag("--release", options_.project.release, "Optimise fully"); }

  Flags& other_system() {
    return text("--toolchain", "FILE", options_.project.toolchain, "A CMake toolchain file")
        .files({"cmake"})
        .text("--engine", "PREFIX", options_.project.engine,
              "An installed Vitrine that was built with that toolchain")
        .folders();
  }

  Flags& project_template() {
    ProjectFlags& flags = options_.project;
    text("-t,--template", "NAME", flags.from, "empty, 2d or 3d (the default)")
        .one_of({"empty", "2d", "3d"});
    text("--language", "NAME", flags.language, "cpp (the default) or lua")
        .one_of({"cpp", "c++", "lua"});
    app_.add_flag("--lua", flags.lua, "Short for --language lua")->excludes("--language");
    return text("--name", "TEXT", flags.name, "The game's name (default: the folder's)");
  }

  Flags& playing() {
    ProjectFlags& flags = options_.project;
    flag("--headless", flags.headless, "With no window and no sound");
    number("--frames", "N", "End after N frames, and print the state's hash", {1, 9e15, true},
           [&options = options_](double value) {
             options.frames = static_cast<std::uint64_t>(value);
           });
    frame_number("--seed", flags.seed, "For the game's random numbers (default: 0)");
    text("--input", "FILE", flags.input, "Play this scripted input").files();
    text("--scene", "FILE", flags.scene, "Start with this scene of the project").files({"scene"});
    const auto is_size = [](const std::string& size) {
      int width = 0;
      int height = 0;
      char more = 0;
      const bool good = std::sscanf(size.c_str(), "%5dx%5d%c", &width, &height, &more) == 2 &&
                        std::min(width, height) > 0 && std::max(width, height) <= 16384;
      return good ? "" : size + " is not a size such as 1280x720";
    };
    app_.add_option("--size", flags.size, "Of the window or the screenshot")
        ->check(is_size)
        ->type_name("WxH");
    text("--screenshot", "FILE", flags.screenshot, "Save the last frame as a PNG").files({"png"});
    flag("--no-watch", flags.no_watch, "Do not reload files as they are saved");
    return number("--patience", "S", "A longer frame counts as a hang (default: 5; 0: never)",
                  {0, 1e6}, [&flags](double value) { flags.patience = value; });
  }

 private:
  struct Range {
    double min;
    double max;
    bool whole = false;
  };

  Flags& offer(Offer values) {
    offers_[app_.get_options().back()] = std::move(values);
    return *this;
  }

  // CLI11's own conversion would wrap -1 around, and read 010 as 8.
  Flags& number(const std::string& name, const char* placeholder, const char* help, Range range,
                const std::function<void(double)>& set) {
    const auto convert = [name, range, set](const std::string& text) {
      const std::optional<analysis::Number> number = analysis::Number::parse(text);
      const double value = number ? number->to_double() : -1;
      if (!(value >= range.min && value <= range.max) || (range.whole && !number->to_integer())) {
        throw CLI::ValidationError(name, text + " is not a " + (range.whole ? "whole " : "") +
                                             "number from " + analysis::number_text(range.min) +
                                             " to " + analysis::number_text(range.max));
      }
      set(value);
    };
    app_.add_option_function<std::string>(name, convert, help)->type_name(placeholder);
    return *this;
  }

  CLI::App& app_;
  Options& options_;
  Offers& offers_;
};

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
      .frame_number("--from", options.from, "This frame of A instead; B may then be left out")
      .tolerance()
      .limit("List at most N entities of each kind (default: 20)")
      .json();
  add("export", run_export, "Convert it").file().output("Ends in .vsnap, .json or .csv").exports();
  add("doctor", run_doctor, "Look for bugs and waste; the exit status is 1 if there are any")
      .word("FILE", options.file, file_help)
      .snapshots()
      .frame_range()
      .ignore()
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
      .live()
      .json();
  add("capture", run_capture, "Wait for a game, and save one snapshot")
      .output("A .vsnap file, unless it ends in .json or .csv")
      .exports()
      .live()
      .json();
  add("watch", run_watch, "Print the changes of the entities that match a query")
      .query()
      .tolerance()
      .limit("Stop after N lines")
      .live()
      .json("Print each line as a JSON object");
  add("systems", run_systems, "List its systems, with their time in the last frame").live().json();
  add("set", run_set, "Set a field of the entities that match a query, or of a resource")
      .query()
      .word("FIELD", options.field, "Such as Health.hp or Position")
      .word("VALUE", options.value, "Such as 100, Red or '{x: 1, y: 2}'; put -- before -inf")
      .live()
      .json();
  add("add", run_add, "Add components to the entities that match")
      .query()
      .components()
      .live()
      .json();
  add("remove", run_remove, "Remove components from them").query().components().live().json();
  add("spawn", run_spawn, "Make an entity").components(false).live().json();
  add("clone", run_clone, "Copy the entities that match a query").query().live().json();
  add("destroy", run_destroy, "Destroy the entities that match a query").query().live().json();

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
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  const std::string first = words.empty() ? "-" : words[0];
  if (first == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
    return;
  }
  if (first == "-h" || first == "--help" || first == "--version" ||
      std::find(names.begin(), names.end(), first) != names.end()) {
    return;
  }
  std::error_code ignored;
  if (!first.starts_with('-') && first.find_first_of("./\\") == std::string::npos &&
      !std::filesystem::is_regular_file(first, ignored)) {
    const std::optional<std::size_t> nearest = text::nearest_name(first, names);
    throw Failure{
        "unknown command " + text::quote(first) + "; " +
            (nearest ? "did you mean " + names[*nearest] + "?" : "'vitrine --help' lists them"),
        ExitStatus::wrong_call};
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
      throw Failure{text::printable(error.what()) + "; see 'vitrine " + command + " --help'",
                    ExitStatus::wrong_call};
    }
    std::ostringstream answer;
    app.exit(error, answer);
    print(answer.str());
    call.sort = Call::Sort::nothing;
  }
  return call;
}

}  // namespace vitrine::cli
