#include "project/build/build.hpp"

#include <algorithm>
#include <cstdio>
#include <thread>

#include "base/file_names.hpp"
#include "game/wire/process.hpp"
#include "project/build/files.hpp"
#include "project/build/process.hpp"
#include "project/document/project.hpp"

namespace vitrine::project {
namespace {

// "Building CXX object CMakeFiles/game.dir/src/a.cpp.o" is "Compiling src/a.cpp". Empty for a
// chore.
std::string step_name(const std::string& step) {
  const auto has = [&](const char* text) { return step.find(text) != std::string::npos; };
  if (has("Re-checking globbed") || has("vitrine_stamp") || has("Built target")) return {};
  if (has("cmake_pch")) return "Precompiling the engine's headers, once";
  if (step.starts_with("Linking")) return "Linking";
  const std::size_t start = step.find(".dir/");
  if (!step.starts_with("Building") || start == std::string::npos) return step;
  return "Compiling " + step.substr(start + 5, step.rfind('.') - start - 5);
}

// Sorts what CMake and Ninja or Make print into progress, messages and noise.
class BuildOutput {
 public:
  explicit BuildOutput(const Reporter& reporter) : reporter_(reporter) {}

  void read(const std::string& line) {
    if (std::exchange(command_follows_, line.starts_with("FAILED: ")) || command_follows_) return;
    if (line.empty() || line.starts_with("-- ") || line.starts_with("ninja: no work") ||
        line.starts_with("ninja: build stopped") || line.starts_with("Not searching for unused") ||
        read_progress(line)) {
      return;
    }
    const Message message = parse_message(line);
    if (message.level == LogLevel::error && first_error_.empty()) {
      const bool has_own_place = message.file.empty() || message.text == line;
      first_error_ = has_own_place
                         ? message.text
                         : message.file + ":" + std::to_string(message.line) + ": " + message.text;
      if (first_error_.ends_with(':')) first_error_.pop_back();
    }
    reporter_.on_message(message);
  }

  [[nodiscard]] Error failure(const Error& of_tool) const {
    if (const Status wanted = reporter_.go_on(); !wanted) return wanted.error();
    return {"the build failed: " + (first_error_.empty() ? of_tool.message : first_error_)};
  }

 private:
  bool read_progress(const std::string& line) const {
    int done = 0;
    int total = 100;
    int step = 0;
    if (std::sscanf(line.c_str(), "[%6d/%6d] %n", &done, &total, &step) != 2) {
      std::sscanf(line.c_str(), "[%6d%%] %n", &done, &step);
    }
    if (step == 0) return false;
    const std::string name = step_name(line.substr(static_cast<std::size_t>(step)));
    if (!name.empty()) reporter_.on_progress(name, 0.1 + 0.9 * done / std::max(total, 1));
    return true;
  }

  const Reporter& reporter_;
  std::string first_error_;
  bool command_follows_ = false;
};

Result<FileLock> wait_for_build_folder(const fs::path& folder, const Reporter& reporter) {
  if (const Status made = make_folder(folder); !made) return made.error();
  const fs::path file = folder / "vitrine.lock";
  for (;;) {
    if (std::optional<FileLock> lock = FileLock::take(file)) return std::move(*lock);
    if (!is_file(file)) return Error{utf8_path(file) + ": cannot be made"};
    if (const Status wanted = reporter.go_on(); !wanted) return wanted.error();
    reporter.on_progress("Waiting for another build of this project", 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

std::vector<std::string> configure_arguments(const Kit& kit, const BuildOptions& options,
                                             const fs::path& source, const fs::path& binary) {
  std::vector<std::string> words{
      "-S",
      utf8_path(source),
      "-B",
      utf8_path(binary),
      "--no-warn-unused-cli",
      std::string("-DCMAKE_BUILD_TYPE=") + (options.release ? "Release" : "Develop"),
      "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
      "-Dvitrine-engine_DIR=" + kit.cmake_package};
  if (!find_program("ninja").empty()) words.emplace_back("-GNinja");
  if (!options.toolchain.empty()) {
    words.push_back("-DCMAKE_TOOLCHAIN_FILE=" + utf8_path(full_path(options.toolchain)));
  } else if (wire::environment_variable("CXX").empty() && is_file(native_path(kit.compiler))) {
    words.push_back("-DCMAKE_CXX_COMPILER=" + kit.compiler);
  }
  return words;
}

Status run_cmake(std::vector<std::string> arguments, const Reporter& reporter) {
  const std::string cmake = find_program("cmake");
  if (cmake.empty()) {
    return Error{
        "this project has C++ in it, and CMake is not on PATH; install CMake 3.22 or later"};
  }
  arguments.insert(arguments.begin(), cmake);
  BuildOutput output(reporter);
  const Status ran = run_tool(
      {.command = std::move(arguments),
       .environment = {{"NINJA_STATUS", "[%f/%t] "}, {"LC_MESSAGES", "C"}, {"LANGUAGE", "en"}}},
      reporter, [&](const std::string& line) { output.read(line); });
  return ran ? Status{} : output.failure(ran.error());
}

// CMake's cache holds the paths of the project, the kit and the compiler, and refuses new ones.
Status configure(const std::vector<std::string>& arguments, const fs::path& binary,
                 const Reporter& reporter) {
  std::string wanted = wire::environment_variable("CXX") + '\n';
  for (const std::string& word : arguments) wanted += word + '\n';
  const fs::path record = binary / "vitrine-configured.txt";
  const Result<std::string> before = read_bytes(record);
  if (before && *before == wanted && is_file(binary / "CMakeCache.txt")) return {};

  reporter.on_progress("Configuring", 0);
  std::error_code ignored;
  for (const fs::path& stale : {record, binary / "CMakeCache.txt", binary / "CMakeFiles"}) {
    fs::remove_all(stale, ignored);
  }
  if (Status configured = run_cmake(arguments, reporter); !configured) return configured;
  return write_bytes(record, wanted);
}

std::vector<std::string> cpp_endings() {
  return {".cpp", ".hpp", ".cc",  ".hh",  ".cxx",   ".hxx",
          ".c",   ".h",   ".inl", ".ipp", ".cmake", "CMakeLists.txt"};
}

}  // namespace

bool has_cpp(const std::string& folder) { return is_file(full_path(folder) / "CMakeLists.txt"); }

bool is_cpp_source(const std::string& path) {
  const std::vector<std::string> endings = cpp_endings();
  return std::any_of(endings.begin(), endings.end(),
                     [&](const std::string& ending) { return detail::has_ending(path, ending); });
}

watch::FileWatcher watch_sources(const std::string& folder) {
  watch::FileWatcher watcher;
  for (const char* name : {"/src", "/include", "/cmake"})
    watcher.watch_folder(folder + name, cpp_endings());
  watcher.watch_file(folder + "/CMakeLists.txt");
  watcher.watch_file(folder + '/' + std::string(document::project_file_name));
  return watcher;
}

Result<Built> build(const Kit& kit, const BuildOptions& options, const Reporter& reporter) {
  const auto start = std::chrono::steady_clock::now();
  const Result<fs::path> source = project_folder(options.folder);
  if (!source) return source.error();
  if (!options.toolchain.empty() && !is_file(full_path(options.toolchain))) {
    return Error{options.toolchain + ": there is no such toolchain file"};
  }
  if (!has_cpp(utf8_path(*source))) return Built{};

  std::string name = options.release ? "release" : "develop";
  if (!options.toolchain.empty()) name += "-" + kit.system + "-" + kit.processor;
  const fs::path binary = *source / "build" / name;
  const Result<FileLock> lock = wait_for_build_folder(binary, reporter);
  if (!lock) return lock.error();

  const fs::path library = binary / (kit.system == "Windows" ? "game.dll" : "game.so");
  std::error_code missing;
  const fs::file_time_type before = fs::last_write_time(library, missing);
  Status done = configure(configure_arguments(kit, options, *source, binary), binary, reporter);
  if (done) {
    reporter.on_progress("Building", 0.1);
    done = run_cmake(
        {"--build", utf8_path(binary), "--config", options.release ? "Release" : "Develop"},
        reporter);
  }
  if (!done) return done.error();
  if (!is_file(library)) {
    return Error{"the build made no " + utf8_path(library) +
                 "; the project's CMakeLists.txt must call vitrine_add_game"};
  }
  reporter.on_progress("Built", 1);
  return Built{utf8_path(library), fs::last_write_time(library, missing) != before,
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

}  // namespace vitrine::project
