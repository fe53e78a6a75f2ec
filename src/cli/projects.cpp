// new, build, run and package.
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/terminal.hpp"
#include "project/build/build.hpp"
#include "project/build/create.hpp"
#include "project/build/package.hpp"
#include "project/supervisor/run.hpp"

namespace vitrine::cli {
namespace {

// Each step once, and every message, on stderr.
project::Reporter terminal_reporter() {
  catch_interruptions();
  return {.on_progress =
              [last = std::string()](std::string_view step, double) mutable {
                if (std::exchange(last, step) != step) tell(step);
              },
          .on_message = [](const project::Message& message) { tell(message.line_of_output); },
          .wants_cancel = [] { return interrupted != 0; }};
}

std::vector<std::string> host_arguments(const Options& options) {
  const ProjectFlags& flags = options.project;
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, value});
  };
  if (flags.headless) words.emplace_back("--headless");
  if (options.json) words.emplace_back("--json");
  if (options.frames != 0) add("--frames", std::to_string(options.frames));
  if (flags.seed) add("--seed", std::to_string(*flags.seed));
  if (flags.patience) add("--patience", number_text(*flags.patience));
  add("--input", flags.input);
  add("--scene", flags.scene);
  add("--size", flags.size);
  add("--screenshot", flags.screenshot);
  return words;
}

}  // namespace

void run_new(const Options& options) {
  const ProjectFlags& flags = options.project;
  const bool lua = flags.lua || flags.language == "lua";
  require(
      project::create_project(require(project::find_kit()),
                              {.folder = flags.folder,
                               .from = flags.from,
                               .language = lua ? project::Language::lua : project::Language::cpp,
                               .name = flags.name}));
  tell("made the project " + flags.folder + "; in that folder, 'vitrine run' plays it, and takes " +
       "in each change to " + (lua ? "scripts/game.lua" : "src/game.cpp"));
}

void run_build(const Options& options) {
  const ProjectFlags& flags = options.project;
  const project::Built built = require(project::build(
      require(project::find_kit(flags.engine)),
      {.folder = flags.folder, .release = flags.release, .toolchain = flags.toolchain},
      terminal_reporter()));
  if (options.json) {
    JsonObject result;
    built.library.empty() ? result.raw("library", "null") : result.text("library", built.library);
    print(result.flag("changed", built.changed)
              .number("total_ms", round_to(built.seconds * 1000, 0))
              .document());
  } else if (built.library.empty()) {
    tell("the project has no C++, so there is nothing to build");
  } else {
    print(built.library + '\n');
  }
}

void run_run(const Options& options) {
  const ProjectFlags& flags = options.project;
  // The programmer's own game may colour the terminal.
  const auto pass_on = [](const project::OutputLine& line) {
    std::FILE* stream = line.from_stderr ? stderr : stdout;
    std::fputs((line.text + '\n').c_str(), stream);
    std::fflush(stream);
  };
  require(project::run(require(project::find_kit()),
                       {.folder = flags.folder,
                        .host_arguments = host_arguments(options),
                        .release = flags.release,
                        .watch = !flags.no_watch && options.frames == 0,
                        .on_output = pass_on},
                       terminal_reporter()));
}

void run_package(const Options& options) {
  const ProjectFlags& flags = options.project;
  const project::Package made = require(project::package(
      require(project::find_kit(flags.engine)),
      {.folder = flags.folder, .output = options.output, .toolchain = flags.toolchain},
      terminal_reporter()));
  if (!options.json) return print(made.program + '\n' + made.archive + '\n');
  print(JsonObject()
            .text("folder", made.folder)
            .text("program", made.program)
            .text("archive", made.archive)
            .count("bytes", made.archive_bytes)
            .texts("libraries", made.libraries)
            .document());
}

}  // namespace vitrine::cli
