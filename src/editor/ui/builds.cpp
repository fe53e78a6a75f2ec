#include "editor/ui/builds.hpp"

#include <QCoreApplication>

#include "editor/ui/commands/source_commands.hpp"
#include "editor/ui/question.hpp"
#include "editor/ui/scene_files.hpp"
#include "project/build/package.hpp"
#include "project/document/project.hpp"

namespace vitrine::editor {
namespace {

// From any thread.
void post_to(const QPointer<QObject>& owner, std::function<void()> call) {
  app::call_later(qApp, [owner, call = std::move(call)] {
    if (owner) call();
  });
}

void announce_package(State& state, const project::Package& made) {
  const QString archive = state.directory.relativeFilePath(app::to_qt(made.archive));
  const auto show = [&state, archive] { show_folder(state, QFileInfo(archive).path()); };
  state.logged.notify({.text = "Packaged " + made.archive});
  ask(state.workspace.window, {.title = "The game is packaged",
                               .explanation = archive + " (" + app::bytes_text(made.archive_bytes) +
                                              ") runs on machines that have no Vitrine.",
                               .answers = {{"Show the folder", show}, {"Close", {}}}});
}

}  // namespace

Builds::Builds(State& state, project::Kit kit) : state_(state), kit_(std::move(kit)) {
  app::Commands& commands = state.workspace.commands;
  const auto lacks_time = [this] { return job_ == Job::none ? "" : "A build is under way."; };
  commands.add({"play.build",
                "Build",
                Icon::build,
                {"Ctrl+B"},
                [this] {
                  // Even if nothing has changed: the edit host may have had to drop the library.
                  if (!state_.playing()) library_loaded_ = false;
                  build();
                },
                [this, lacks_time] {
                  return project::has_cpp(state_.folder)
                             ? lacks_time()
                             : "Lua needs no build, and the project has no C++.";
                },
                {},
                true});
  commands.add({"play.package",
                "Package",
                Icon::package,
                {},
                [this] {
                  finish_typing(state_);
                  state_.scene().dirty() ? save_scene(state_, [this] { package(); }) : package();
                },
                lacks_time});

  app::call_every(200, this, [this] { follow_files(); });
  build_wanted_ = project::has_cpp(state.folder);
}

void Builds::follow_files() {
  for (const std::string& path : watcher_.changes()) {
    if (path.ends_with(document::project_file_name)) {
      state_.session().restart_edit_host();
    } else {
      build_wanted_ = project::has_cpp(state_.folder);
    }
  }
  if (build_wanted_ && job_ == Job::none) build();
}

void Builds::build() {
  build_wanted_ = false;
  start(Job::build, "Building",
        [this, kit = kit_,
         folder = state_.folder](const project::Reporter& reporter) -> Result<Afterwards> {
          const Result<project::Built> built = project::build(kit, {.folder = folder}, reporter);
          if (!built) return built.error();
          return Afterwards([this, made = *built] {
            if (made.changed || !library_loaded_)
              library_loaded_ = state_.done(state_.session().set_library(made.library));
            state_.workspace.activity.tell(made.changed
                                               ? "Built in " + app::duration_text(made.seconds)
                                               : "The build is up to date");
          });
        });
}

void Builds::package() {
  if (job_ != Job::none)
    return state_.workspace.activity.warn(
        "A build has started meanwhile. Package when it has finished.");
  start(Job::package, "Packaging",
        [this, kit = kit_,
         folder = state_.folder](const project::Reporter& reporter) -> Result<Afterwards> {
          const Result<project::Package> packaged =
              project::package(kit, {.folder = folder}, reporter);
          if (!packaged) return packaged.error();
          return Afterwards([this, made = *packaged] { announce_package(state_, made); });
        });
}

void Builds::start(Job job, const QString& title, const Work& work) {
  job_ = job;
  started.notify();
  // A job that is cancelled may never start, and never reports. So the end is told by letting go of
  // this, which happens either way.
  struct Ending {
    Result<Afterwards> outcome = Error{};
    bool cancelled = true;
  };
  const QPointer<QObject> self(this);
  const std::shared_ptr<Ending> ending(new Ending, [this, self](Ending* ended) {
    post_to(self,
            [this, end = std::shared_ptr<Ending>(ended)] { finish(end->outcome, end->cancelled); });
  });
  const auto run = [this, self, work, ending](const std::stop_token& stop) -> Result<bool> {
    const auto on_progress = [this, self](std::string_view step, double fraction) {
      post_to(self, [this, text = app::printable_text(step), fraction] {
        state_.workspace.activity.report(text, fraction);
      });
    };
    const auto on_message = [this, self](const project::Message& message) {
      const editing::LogLine line{message.level, editing::LineSource::compiler,
                                  message.file.empty() ? message.line_of_output : message.text,
                                  message.file, message.line};
      post_to(self, [this, line] { state_.logged.notify(line); });
    };
    ending->outcome = work({on_progress, on_message, [stop] { return stop.stop_requested(); }});
    ending->cancelled = stop.stop_requested();
    return true;
  };
  state_.workspace.activity.start(title, run, [](bool) {});
}

void Builds::finish(const Result<Afterwards>& outcome, bool cancelled) {
  const Job job = std::exchange(job_, Job::none);
  if (job == Job::build && !cancelled)
    problem_ = outcome ? QString() : app::printable_text(outcome.error().message);
  if (outcome) {
    (*outcome)();
  } else if (cancelled) {
    state_.workspace.activity.tell("Cancelled");
  } else {
    state_.logged.notify({LogLevel::error, editing::LineSource::compiler, outcome.error().message});
    state_.workspace.commands["view.output"]->trigger();
  }
  finished.notify();
}

}  // namespace vitrine::editor
