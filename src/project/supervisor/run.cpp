#include "project/supervisor/run.hpp"

#include <cstdio>

#include "project/build/build.hpp"
#include "project/document/project.hpp"
#include "project/supervisor/supervisor.hpp"

namespace vitrine::project {
namespace {

using host_link::Clock;
using std::chrono::milliseconds;

class Run {
 public:
  Run(const Kit& kit, const RunOptions& options, const Reporter& reporter, fs::path folder)
      : kit_(kit),
        options_(options),
        reporter_(reporter),
        folder_(std::move(folder)),
        files_(folder_),
        supervisor_(files_, {.host = {.process = {host_command()}, .on_output = options.on_output},
                             .say = std::bind_front(&Reporter::say, &reporter),
                             .on_hand_over = [this](HandOver outcome) { tell_times(outcome); }}) {}

  Status run() {
    if (Status built = build_library(reporter_); !built) return built;
    if (Status started = supervisor_.start(library_); !started) return started;
    must_reload_ = false;
    while (attend(milliseconds(supervisor_.hands_over() ? 1 : 10))) {
      if (must_build_ && !supervisor_.hands_over()) reload();
    }
    const Ending ending = ending_ ? *ending_ : supervisor_.quit();
    return ending.well ? Status{} : Error{ending.text};
  }

 private:
  [[nodiscard]] std::vector<std::string> host_command() const {
    std::vector<std::string> command{kit_.host, utf8_path(folder_), "--supervised"};
    if (!options_.watch) command.emplace_back("--no-watch");
    command.insert(command.end(), options_.host_arguments.begin(), options_.host_arguments.end());
    return command;
  }

  // False once the run is over.
  bool attend(milliseconds patience) {
    if (!ending_) ending_ = supervisor_.poll(patience);
    if (ending_ || !reporter_.go_on()) return false;
    if (!options_.watch) return true;
    if (supervisor_.host()->report().running && !std::exchange(told_of_start_, true)) {
      reporter_.say(LogLevel::info, "running as process " +
                                        std::to_string(supervisor_.host()->id()) +
                                        "; save a file, and the game has it");
    }
    if (Clock::now() - looked_at_ > milliseconds(40)) follow_sources();
    return true;
  }

  void follow_sources() {
    looked_at_ = Clock::now();
    for (const std::string& file : watcher_.changes()) {
      if (!unbuilt_since_) unbuilt_since_ = looked_at_;
      must_build_ = true;
      must_reload_ = must_reload_ || file.ends_with(document::project_file_name);
      reporter_.say(LogLevel::info,
                    utf8_path(native_path(file).lexically_relative(folder_)) + " has changed");
    }
  }

  Status build_library(const Reporter& reporter) {
    const Result<Built> built =
        build(kit_, {.folder = utf8_path(folder_), .release = options_.release}, reporter);
    if (!built) return built.error();
    // Its time counts, and not `changed`, since another program may have built it.
    const fs::path library = native_path(built->library);
    std::error_code ignored;
    const fs::file_time_type time = fs::last_write_time(library, ignored);
    if (library_ && time == library_time_) return {};
    const Result<SharedFile> copy = files_.copy_library(library);
    if (!copy) return copy.error();
    must_reload_ = must_reload_ || *copy != nullptr;
    library_ = *copy;
    library_time_ = time;
    return {};
  }

  void reload() {
    must_build_ = false;
    // A build asks many times a second whether to go on, which is when the game is looked after.
    Status done = build_library(
        {.on_message = reporter_.on_message, .wants_cancel = [this] { return !attend({}); }});
    if (!attend({}) || must_build_) return;
    changed_at_ = *std::exchange(unbuilt_since_, std::nullopt);
    built_at_ = Clock::now();
    if (done && !std::exchange(must_reload_, false))
      return reporter_.say(LogLevel::info, "the game is up to date");
    if (done) done = supervisor_.hand_over(library_);
    if (done) return;
    reporter_.say(LogLevel::error, done.error().message);
    if (!supervisor_.host()->hangs()) reporter_.say(LogLevel::info, "the last good code runs on");
  }

  void tell_times(HandOver outcome) const {
    if (outcome == HandOver::failed) return;
    using Seconds = std::chrono::duration<double>;
    std::array<char, 80> times{};
    std::snprintf(times.data(), times.size(), "%s in %.2f s (%.2f s of it building), as process ",
                  outcome == HandOver::with_state ? "reloaded" : "restarted",
                  Seconds(Clock::now() - changed_at_).count(),
                  Seconds(built_at_ - changed_at_).count());
    reporter_.say(LogLevel::info, times.data() + std::to_string(supervisor_.host()->id()));
  }

  const Kit& kit_;
  const RunOptions& options_;
  const Reporter& reporter_;
  const fs::path folder_;
  RunFolder files_;
  Supervisor supervisor_;
  std::optional<Ending> ending_;
  bool told_of_start_ = false;

  watch::FileWatcher watcher_ = watch_sources(utf8_path(folder_));
  Clock::time_point looked_at_;
  std::optional<Clock::time_point> unbuilt_since_;
  Clock::time_point changed_at_;  // These two are of the last build.
  Clock::time_point built_at_;
  bool must_build_ = false;
  bool must_reload_ = false;
  SharedFile library_;
  fs::file_time_type library_time_;
};

}  // namespace

Status run(const Kit& kit, const RunOptions& options, const Reporter& reporter) {
  const Result<fs::path> folder = project_folder(options.folder);
  if (!folder) return folder.error();
  if (const auto project = document::read_project(utf8_path(*folder)); !project) {
    return project.error();
  }
  return Run(kit, options, reporter, *folder).run();
}

}  // namespace vitrine::project
