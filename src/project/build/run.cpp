// New code gets a new process. While the old host runs on, the new one loads the library; then the
// old one saves its World and stands still, and the new one loads it. Only when that has run a
// frame does the old one leave. Its library and its save stay, to fall back on after a later crash.
#include "project/build/run.hpp"

#include <atomic>
#include <cstdio>
#include <deque>
#include <future>
#include <mutex>

#include "base/watch/file_watcher.hpp"
#include "game/wire/host_words.hpp"
#include "game/wire/process.hpp"
#include "project/build/build.hpp"
#include "project/build/files.hpp"
#include "project/build/run_folder.hpp"
#include "project/build/supervised_host.hpp"
#include "project/document/project.hpp"

namespace vitrine::project {
namespace {

using std::chrono::milliseconds;
using RunClock = std::chrono::steady_clock;

constexpr std::size_t most_fallbacks = 8;

// A build on a thread of its own, whose messages wait for the supervisor's.
class BackgroundBuild {
 public:
  BackgroundBuild(const Kit& kit, const BuildOptions& options)
      : outcome_(std::async(std::launch::async, [this, kit, options] {
          return build(kit, options,
                       {.on_message =
                            [this](const Message& message) {
                              const std::lock_guard lock(mutex_);
                              messages_.push_back(message);
                            },
                        .wants_cancel = [this] { return cancelled_.load(); }});
        })) {}
  ~BackgroundBuild() { cancelled_ = true; }

  std::optional<Result<Built>> poll(const Reporter& reporter) {
    const bool done = outcome_.wait_for(milliseconds(0)) == std::future_status::ready;
    std::vector<Message> messages;
    {
      const std::lock_guard lock(mutex_);
      messages.swap(messages_);
    }
    for (const Message& message : messages) reporter.message(message);
    return done ? std::optional(outcome_.get()) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::vector<Message> messages_;
  std::atomic<bool> cancelled_{false};
  std::future<Result<Built>> outcome_;  // last: it waits for the thread, which uses the others
};

class Supervisor {
 public:
  Supervisor(const Kit& kit, const RunOptions& options, const Reporter& reporter, fs::path folder)
      : kit_(kit),
        options_(options),
        reporter_(reporter),
        folder_(std::move(folder)),
        build_options_{.folder = utf8_path(folder_), .release = options.release},
        files_(folder_) {
    for (const char* name : {"src", "include", "cmake"}) {
      watcher_.watch_folder(utf8_path(folder_ / name), cpp_endings());
    }
    watcher_.watch_file(utf8_path(folder_ / "CMakeLists.txt"));
    watcher_.watch_file(utf8_path(folder_ / document::project_file_name));
  }

  Status run() {
    if (Status started = start(); !started) return started;
    while (reporter_.go_on()) {
      host_->listen(milliseconds(10));
      if (std::optional<std::string> place = host_->take(wire::host_words::place)) place_ = *place;
      if (host_->finished()) return outcome();
      if (Status mended = mend_trouble(); !mended) return mended;
      if (options_.watch) follow_sources();
    }
    build_.reset();
    const bool answers = !host_->hangs();
    host_->dismiss(wire::host_words::quit, milliseconds(answers ? 5000 : 0));
    return host_->finished() ? outcome() : Status{};
  }

 private:
  using File = std::shared_ptr<Temporary>;  // null for none
  struct Fallback {
    File library;
    File state;
    RunClock::time_point saved_at;
  };

  Status start() {
    const Result<Built> built = build(kit_, build_options_, reporter_);
    if (!built) return built.error();
    if (Status copied = copy_library(*built); !copied) return copied;
    library_ = newest_library_;
    Result<SupervisedHost> host = launch(library_);
    if (!host) return host.error();
    host_ = std::move(*host);
    host_->order(wire::host_words::start);
    return {};
  }

  Status outcome() const {
    if (host_->end().value_or(ProcessEnd{}).succeeded()) return {};
    return Error{"the game " + host_->trouble()};
  }

  Status mend_trouble() {
    if (host_->take(wire::host_words::running) && options_.watch) {
      reporter_.say(Level::info, "running as process " + std::to_string(host_->id()) +
                                     "; save a file, and the game has it");
    }
    const std::string trouble = host_->trouble();
    if (trouble.empty() || (!host_->end() && fallbacks_.empty())) {
      if (!trouble.empty() && !warned_of_hang_)
        reporter_.say(Level::warning, "the game " + trouble);
      warned_of_hang_ = !trouble.empty();
      return {};
    }
    if (fallbacks_.empty()) return Error{"the game " + trouble};

    reporter_.say(Level::error, "the new code " + trouble);
    host_->dismiss(wire::host_words::leave, milliseconds(0));
    for (; !fallbacks_.empty(); fallbacks_.pop_back()) {
      const Fallback good = fallbacks_.back();
      Result<SupervisedHost> host = launch_and_wait(good.library);
      if (!host || !take_over(*host, good.state)) continue;
      library_ = good.library;
      fallbacks_.pop_back();
      const auto lost = std::chrono::ceil<std::chrono::seconds>(RunClock::now() - good.saved_at);
      reporter_.say(Level::warning,
                    "going back to the state before that code was loaded; the last " +
                        std::to_string(lost.count()) + " s of play are lost");
      reporter_.say(Level::info, "back on the last good code and its state, as process " +
                                     std::to_string(host_->id()));
      return {};
    }
    return Error{"the game " + trouble + ", and no earlier code would start"};
  }

  void follow_sources() {
    if (RunClock::now() - looked_at_ > milliseconds(40)) {
      looked_at_ = RunClock::now();
      for (const std::string& file : watcher_.changes()) {
        if (!build_ && !must_build_) changed_at_ = looked_at_;
        must_build_ = true;
        must_reload_ = must_reload_ || file.ends_with(document::project_file_name);
        reporter_.say(Level::info,
                      utf8_path(native_path(file).lexically_relative(folder_)) + " has changed");
      }
    }
    if (!build_ && std::exchange(must_build_, false)) build_.emplace(kit_, build_options_);
    const std::optional<Result<Built>> built = build_ ? build_->poll(reporter_) : std::nullopt;
    if (!built) return;
    build_.reset();
    if (must_build_) return;

    Status done = *built ? copy_library(**built) : built->error();
    if (done && !must_reload_) return reporter_.say(Level::info, "the game is up to date");
    if (done) done = hand_over();
    if (!done && reporter_.go_on()) {
      reporter_.say(Level::error, done.error().message);
      if (host_->trouble().empty()) reporter_.say(Level::info, "the last good code runs on");
    }
  }

  // A host loads a copy, so that the linker may replace the library.
  Status copy_library(const Built& built) {
    if (built.library.empty()) {
      newest_library_ = nullptr;
      return {};
    }
    const fs::path library = native_path(built.library);
    std::error_code ignored;
    const fs::file_time_type time = fs::last_write_time(library, ignored);
    if (newest_library_ && time == newest_time_) return {};
    const Result<File> copy = files_.new_file(utf8_path(library.extension()));
    if (!copy) return copy.error();
    if (Status copied = copy_one_file(library, (*copy)->path()); !copied) return copied;
    must_reload_ = host_.has_value();
    newest_library_ = *copy;
    newest_time_ = time;
    return {};
  }

  Status hand_over() {
    must_reload_ = false;
    const RunClock::time_point built_at = RunClock::now();
    Result<SupervisedHost> host = launch_and_wait(newest_library_);
    if (!host) return Error{"the new code " + host.error().message + " while loading"};

    const Result<File> state = save_state();
    if (!state) return state.error();
    if (const Status taken = take_over(*host, *state); !taken) {
      host_->order(wire::host_words::carry_on);
      return Error{"the new code " + taken.error().message + " on taking over the state"};
    }
    if (*state) fallbacks_.push_back({library_, *state, RunClock::now()});
    if (fallbacks_.size() > most_fallbacks) fallbacks_.pop_front();
    library_ = newest_library_;

    const auto seconds = [](RunClock::duration time) {
      return std::chrono::duration<double>(time).count();
    };
    std::array<char, 80> times{};
    std::snprintf(times.data(), times.size(), " in %.2f s (%.2f s of it building), as process ",
                  seconds(RunClock::now() - changed_at_), seconds(built_at - changed_at_));
    reporter_.say(Level::info, (*state ? "reloaded" : "restarted") + std::string(times.data()) +
                                   std::to_string(host_->id()));
    return {};
  }

  // The host then stands still. One that hangs has only the state that it began with, if any.
  Result<File> save_state() {
    const auto first_state = [&] { return fallbacks_.empty() ? File{} : fallbacks_.back().state; };
    if (host_->hangs()) return first_state();
    host_->take(wire::host_words::saved);
    Result<File> state = files_.new_file(".vsnap");
    if (!state) return state;
    host_->order(wire::host_words::save, utf8_path((*state)->path()));
    const RunClock::time_point asked_at = RunClock::now();
    for (bool told = false; !host_->take(wire::host_words::saved); host_->listen(milliseconds(2))) {
      if (const std::optional<std::string> why = host_->take(wire::host_words::not_saved)) {
        return Error{"the state cannot be handed over: " + *why + "; mend that, and start again"};
      }
      if (host_->hangs()) return first_state();
      if (host_->end()) return Error{"the game ended before it could hand over"};
      if (const Status wanted = reporter_.go_on(); !wanted) {
        host_->order(wire::host_words::carry_on);
        return wanted.error();
      }
      if (RunClock::now() - asked_at > milliseconds(1000) && !std::exchange(told, true)) {
        reporter_.say(Level::info, "waiting for the frame to end; resume the game if it is paused");
      }
    }
    if (std::optional<std::string> place = host_->take(wire::host_words::place)) place_ = *place;
    return state;
  }

  // On success `next` has become the host.
  Status take_over(SupervisedHost& next, const File& state) {
    if (!place_.empty()) next.order(wire::host_words::place, place_);
    next.order(state ? wire::host_words::resume : wire::host_words::start,
               state ? utf8_path(state->path()) : "");
    if (Status runs = wait_for(next, wire::host_words::running); !runs) return runs;
    host_->dismiss(wire::host_words::leave, milliseconds(500));
    host_ = std::move(next);
    // Only now, so that the console takes it for the next run of the same game.
    if (state) host_->order(wire::host_words::attach);
    return {};
  }

  Result<SupervisedHost> launch(const File& library) const {
    std::vector<std::string> command{kit_.host, utf8_path(folder_), "--supervised"};
    if (library) command.insert(command.end(), {"--library", utf8_path(library->path())});
    if (!options_.watch) command.emplace_back("--no-watch");
    command.insert(command.end(), options_.host_arguments.begin(), options_.host_arguments.end());
    Result<Process> process = Process::start({.command = std::move(command)});
    if (!process) return process.error();
    return SupervisedHost(std::move(*process), options_.on_output);
  }

  Result<SupervisedHost> launch_and_wait(const File& library) {
    Result<SupervisedHost> host = launch(library);
    if (!host) return Error{"failed (" + host.error().message + ")"};
    if (const Status ready = wait_for(*host, wire::host_words::ready); !ready) return ready.error();
    return host;
  }

  Status wait_for(SupervisedHost& next, std::string_view word) {
    while (!next.take(word)) {
      if (const std::string trouble = next.trouble(); !trouble.empty()) return Error{trouble};
      if (Status wanted = reporter_.go_on(); !wanted) return wanted;
      host_->listen();
      next.listen(milliseconds(2));
    }
    return {};
  }

  const Kit& kit_;
  const RunOptions& options_;
  const Reporter& reporter_;
  const fs::path folder_;
  const BuildOptions build_options_;
  RunFolder files_;

  watch::FileWatcher watcher_;
  RunClock::time_point looked_at_;
  RunClock::time_point changed_at_;
  bool must_build_ = false;
  bool must_reload_ = false;
  std::optional<BackgroundBuild> build_;
  File newest_library_;
  fs::file_time_type newest_time_;

  File library_;  // the one that runs
  std::deque<Fallback> fallbacks_;
  std::string place_;
  bool warned_of_hang_ = false;
  std::optional<SupervisedHost> host_;
};

}  // namespace

Status run(const Kit& kit, const RunOptions& options, const Reporter& reporter) {
  const Result<fs::path> folder = project_folder(options.folder);
  if (!folder) return folder.error();
  if (const auto project = document::read_project(utf8_path(*folder)); !project) {
    return project.error();
  }
  return Supervisor(kit, options, reporter, *folder).run();
}

}  // namespace vitrine::project
