#include "project/package.hpp"

#include <algorithm>

#include "document/project.hpp"
#include "project/archive_file.hpp"
#include "project/build.hpp"
#include "project/bundle.hpp"
#include "project/files.hpp"
#include "project/host_words.hpp"
#include "project/notices.hpp"
#include "wire/process.hpp"

namespace vitrine::project {
namespace {

constexpr const char* licence_folder = "licences";

// "Café Run!" gives "café-run".
std::string file_name_for(std::string_view name) {
  std::string plain;
  for (const char letter : name) {
    const bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
                      letter == '_' || static_cast<unsigned char>(letter) > 127;
    if (letter >= 'A' && letter <= 'Z') {
      plain += static_cast<char>(letter - 'A' + 'a');
    } else if (kept) {
      plain += letter;
    } else if (!plain.empty() && !plain.ends_with('-')) {
      plain += '-';
    }
  }
  if (plain.ends_with('-')) plain.pop_back();
  if (plain.empty()) return "game";
  const bool taken = plain == "lib" || plain == host_words::package_data || plain == licence_folder;
  return taken ? plain + "-game" : plain;
}

bool is_package(const fs::path& folder) {
  return is_file(folder / host_words::package_data / host_words::package_mark);
}

// All but sources, build output, hidden files and packages.
Status copy_data(const fs::path& project, const fs::path& package, const Reporter& reporter) {
  const Result<std::vector<fs::path>> files = files_below(project, [&](const fs::path& path) {
    const std::string text = utf8_path(path);
    for (const std::string_view ending : {".tar.gz", ".zip"}) {
      if (!text.ends_with(ending)) continue;
      if (is_package(project / native_path(text.substr(0, text.size() - ending.size()))))
        return true;
    }
    return is_hidden(path) || path == "build" || path == "dist" || path == "src" ||
           is_cpp_source(text) || is_package(project / path) ||
           is_file(project / path / "CMakeCache.txt");
  });
  if (!files) return files.error();
  for (const fs::path& file : *files) {
    if (Status wanted = reporter.go_on(); !wanted) return wanted;
    const fs::path folder =
        *file.begin() == licence_folder ? package : package / host_words::package_data;
    if (Status copied = copy_one_file(project / file, folder / file); !copied) return copied;
  }
  return {};
}

Status write_mark(const fs::path& package, const Bundle& bundle) {
  std::string text = "This file tells the program that it is a packaged game.\n";
  if (!bundle.game_library.empty())
    text += "library " + bundle.game_library.generic_string() + '\n';
  return write_bytes(package / host_words::package_data / host_words::package_mark, text);
}

Status check_replaceable(const fs::path& output) {
  std::error_code error;
  if (!is_taken(output) || is_package(output) ||
      (fs::is_directory(output, error) && fs::is_empty(output, error))) {
    return {};
  }
  return Error{utf8_path(output) + " exists and is not an earlier package; name a new folder"};
}

Status replace_folder(const fs::path& from, const fs::path& to) {
  const Temporary old(fs::path(from) += "-old");
  std::error_code error;
  if (is_taken(to)) fs::rename(to, old.path(), error);
  if (!error) fs::rename(from, to, error);
  if (!error) return {};
  Error failure{utf8_path(to) + ": cannot be replaced: " + error.message()};
  fs::rename(old.path(), to, error);
  return failure;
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
  if (const Status free = check_replaceable(output); !free) return free.error();
  if (!kit.optimised) {
    reporter.say(Level::warning,
                 "this build of the engine is not optimised, so the game will be "
                 "slow; package it with a Release build of Vitrine");
  }

  const Result<Built> built =
      build(kit, {.folder = utf8_path(*source), .release = true, .toolchain = options.toolchain},
            reporter.part(0, 0.6));
  if (!built) return built.error();

  const Temporary draft(output.parent_path() / (".package-" + std::to_string(wire::process_id())));
  reporter.progress("Gathering libraries", 0.6);
  const Result<Bundle> bundle =
      bundle_program(kit, native_path(built->library), draft.path(), name, reporter);
  if (!bundle) return bundle.error();

  const fs::path archive = fs::path(output) += kit.system == "Windows" ? ".zip" : ".tar.gz";
  reporter.progress("Copying the game's files", 0.65);
  Status done = write_notices(kit, bundle->libraries, draft.path() / licence_folder, reporter);
  if (done) done = copy_data(*source, draft.path(), reporter);
  if (done) done = write_mark(draft.path(), *bundle);
  if (done) {
    done =
        write_archive(draft.path(), utf8_path(output.filename()), archive, reporter.part(0.7, 1));
  }
  if (done) done = check_replaceable(output);
  if (done) done = replace_folder(draft.path(), output);
  if (!done) return done.error();
  reporter.progress("Packaged", 1);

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
