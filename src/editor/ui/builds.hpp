// Compiles and packages the game in the background, one job at a time, and compiles again whenever
// a source file is saved.
#pragma once

#include <QObject>
#include <functional>

#include "editor/ui/state.hpp"
#include "project/build/build.hpp"

namespace vitrine::editor {

class Builds : public QObject {
 public:
  // Adds "play.build" and "play.package", and starts the first build.
  Builds(State& state, project::Kit kit);

  // Whether the hosts' code is about to change.
  [[nodiscard]] bool compiling() const { return job_ == Job::build || build_wanted_; }
  // Why the last build failed, or nothing.
  [[nodiscard]] const QString& problem() const { return problem_; }

  app::Notifier<> started;
  app::Notifier<> finished;

 private:
  enum class Job : std::uint8_t { none, build, package };
  using Afterwards = std::function<void()>;
  // Runs on another thread, and gives what to do on this one afterwards.
  using Work = std::function<Result<Afterwards>(const project::Reporter&)>;

  void follow_files();
  void build();
  void package();
  void start(Job job, const QString& title, const Work& work);
  void finish(const Result<Afterwards>& outcome, bool cancelled);

  State& state_;
  project::Kit kit_;
  watch::FileWatcher watcher_ = project::watch_sources(state_.folder);
  Job job_ = Job::none;
  bool build_wanted_ = false;
  bool library_loaded_ = false;
  QString problem_;
};

}  // namespace vitrine::editor
