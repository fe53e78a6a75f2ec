#include "project/build/package.hpp"

#include <algorithm>
#include <set>

#include "base/text/text.hpp"
#include "game/wire/process.hpp"
#include "project/build/archive_file.hpp"
#include "project/build/build.hpp"
#include "project/build/bundle.hpp"
#include "project/build/files.hpp"
#include "project/build/notices.hpp"
#include "project/build/package_folder.hpp"
#include "project/build/process.hpp"
#include "project/document/project.hpp"

namespace vitrine::project {
namespace {

constexpr const char* licence_folder = "licences";

// "Café Run!" gives "café-run".
std::string file_name_for(std::string_view name) {
  std::string plain;
  for (const char letter : text::lower_case(name)) {
    if (text::is_in_word(letter) || static_cast<unsigned char>(letter) > 127) {
      plain += letter;
    } else if (!plain.empty() && !plain.ends_with('-')) {
      plain += '-';
    }
  }
  if (plain.ends_with('-')) plain.pop_back();
  if (plain.empty()) return "game";
  const bool taken = plain == "lib" || plain == wire::package_data || plain == licence_folder;
  return taken ? plain + "-game" : plain;
}

// All but sources, build files, hidden files and packages.
Result<std::vector<fs::path>> data_files(const fs::path& project) {
  return files_below(project, [&](const fs::path& path) {
    for (const char* name : {"build", "dist", "src", "compile_commands.json", "CMakePresets.json",
                             "CMakeUserPresets.json"}) {
      if (path == name) return true;
    }
    return is_hidden(path) || is_cpp_source(utf8_path(path)) || is_package(project / path) ||
           is_file(project / path / "CMakeCache.txt");
  });
}

// Such a file is found on this machine, so nothing else would tell that the player's lacks it.
void warn_of_files_left_behind(const fs::path& project, const std::vector<fs::path>& shipped,
                               const fs::path& file, const Reporter& reporter) {
  const std::string ending = text::lower_case(utf8_path(file.extension()));
  if (ending != ".scene" && ending != ".prefab" && ending != ".lua") return;
  const Result<std::string> text = read_bytes(project / file);
  if (!text) return;
  std::set<std::string> seen;
  for (std::size_t open = 0; (open = text->find_first_of("\"'", open)) != std::string::npos;) {
    const std::size_t close = text->find_first_of(std::string{(*text)[open], '\n'}, open + 1);
    if (close == std::string::npos) return;
    const std::string name = text->substr(open + 1, close - open - 1);
    open = close + 1;
    if (name.find('.') == std::string::npos || !seen.insert(name).second) continue;
    const fs::path path = native_path(name).lexically_normal();
    if (!is_file(project / path) || std::binary_search(shipped.begin(), shipped.end(), path)) {
      continue;
    }
    reporter.say(LogLevel::warning,
                 utf8_path(file) + " names " + name +
                     ", which the package will not have; put it in assets/, and " +
                     "name it from the project's folder");
  }
}

Status copy_data(const fs::path& project, const fs::path& package, const Reporter& reporter) {
  const Result<std::vector<fs::path>> files = data_files(project);
  if (!files) return files.error();
  for (const fs::path& file : *files) {
    if (Status wanted = reporter.go_on(); !wanted) return wanted;
    warn_of_files_left_behind(project, *files, file, reporter);
    const fs::path folder =
        *file.begin() == licence_folder ? package : package / wire::package_data;
    if (Status copied = copy_one_file(project / file, folder / file); !copied) return copied;
  }
  return {};
}

// A drive on which no program may run is no fault of the game's.
Status check_that_it_loads(const fs::path& program, const Reporter& reporter) {
  constexpr std::string_view label = ": error: ";
  std::string cause = "it crashed while loading";
  const auto read = [&](const std::string& line) {
    if (const std::size_t at = line.find(label); at != std::string::npos) {
      cause = line.substr(at + label.size());
    }
    reporter.on_message(parse_message(line));
  };
  const Status ran = run_tool({{utf8_path(program), "--check"}}, reporter, read);
  if (Status wanted = reporter.go_on(); ran || !wanted) return wanted;
  if (ran.error().message.starts_with("cannot start")) {
    reporter.say(LogLevel::warning, "the package was not tried: " + ran.error().message);
    return {};
  }
  return Error{"the packaged game would not start: " + cause};
}

}  // namespace

Result<Package> package(const Kit& kit, const PackageOptions& options, const Reporter& reporter) {
  const Result<fs::path> source = project_folder(options.folder);
  if (!source) return source.error();
  const Result<document::Project> project = document::read_project(utf8_path(*source));
  if (!project) return project.error();
  if (!project->start_scene.empty() && !is_file(*source / native_path(project->start_scene))) {
    return Error{"project.vitrine starts with the scene " + project->start_scene +
                 ", and there is no such file"};
  }
  if (!options.toolchain.empty() && !has_cpp(options.folder) && kit.prefix == own_kit_prefix()) {
    return Error{
        "a project without C++ compiles nothing, so a toolchain alone cannot change its "
        "system; name an engine that was built with that toolchain (--engine)"};
  }
  const std::string name = file_name_for(project->name);
  const std::string platform = file_name_for(kit.system == "Darwin" ? "macos" : kit.system) + '-' +
                               file_name_for(kit.processor);
  const fs::path output = options.output.empty()
                              ? *source / "dist" / native_path(name + '-' + platform)
                              : full_path(options.output);
  const fs::path archive = fs::path(output) += kit.system == "Windows" ? ".zip" : ".tar.gz";
  if (const Status free = check_replaceable(output, archive); !free) return free.error();
  if (std::mismatch(output.begin(), output.end(), source->begin(), source->end()).first ==
      output.end()) {
    return Error{utf8_path(output) + " holds the project itself; name a new folder"};
  }
  if (!kit.optimised) {
    reporter.say(LogLevel::warning,
                 "this build of the engine is not optimised, so the game will be "
                 "slow; package it with a Release build of Vitrine");
  }

  const Result<Built> built =
      build(kit, {.folder = utf8_path(*source), .release = true, .toolchain = options.toolchain},
            reporter.part(0, 0.6));
  if (!built) return built.error();

  const Temporary draft(output.parent_path() / (".package-" + std::to_string(wire::process_id())));
  reporter.on_progress("Gathering libraries", 0.6);
  const Result<Bundle> bundle =
      bundle_program(kit, native_path(built->library), draft.path(), name, reporter);
  if (!bundle) return bundle.error();

  reporter.on_progress("Copying the game's files", 0.65);
  Status done = write_notices(kit, bundle->libraries, draft.path() / licence_folder, reporter);
  if (done) done = copy_data(*source, draft.path(), reporter);
  if (done) done = write_package_mark(draft.path(), bundle->game_library);
  if (done && kit.prefix == own_kit_prefix()) {
    reporter.on_progress("Loading the game", 0.68);
    done = check_that_it_loads(draft.path() / bundle->program, reporter);
  }
  if (done) done = check_replaceable(output, archive);
  if (!done) return done.error();
  const Result<std::vector<fs::path>> added = additions_to_package(output, draft.path());
  if (!added) return added.error();
  done = write_archive(draft.path(), utf8_path(output.filename()), archive, reporter.part(0.7, 1));
  if (done) done = replace_package(output, draft.path());
  if (!done) return done.error();
  for (const fs::path& path : *added) {
    reporter.say(LogLevel::info,
                 utf8_path(path) + " stays in the folder, and is not in the archive");
  }
  reporter.on_progress("Packaged", 1);

  std::error_code ignored;
  Package made{.folder = utf8_path(output),
               .archive = utf8_path(archive),
               .program = utf8_path(output / bundle->program),
               .archive_bytes = fs::file_size(archive, ignored)};
  for (const fs::path& library : bundle->libraries) {
    made.libraries.push_back(utf8_path(library.filename()));
  }
  std::sort(made.libraries.begin(), made.libraries.end());
  return made;
}

}  // namespace vitrine::project
