#pragma once

#include <vitrine/status.hpp>

#include <QString>
#include <algorithm>
#include <list>

#include "console/ui/jobs.hpp"
#include "console/ui/notifier.hpp"
#include "console/ui/text.hpp"
#include "console/ui/theme.hpp"

namespace vitrine::app {

// The long jobs that the user asked for, such as saving, and what the console has to tell them.
class Activity {
 public:
  // Like Job::start(), beside any others. `work` returns a Status, or a Result whose value `done`
  // gets; an error is reported.
  template <class Work, class Done = void (*)()>
  void start(
      const QString& title, Work work, Done done = [] {}) {
    const auto task = tasks_.emplace(tasks_.end());
    task->title = title;
    task->job.start(std::move(work), [this, task, done = std::move(done)](auto result) mutable {
      tasks_.erase(task);
      step_.clear();
      changed.notify();
      if (!result) return fail(result.error());
      if constexpr (std::is_invocable_v<Done&>) {
        done();
      } else {
        done(std::move(*result));
      }
    });
    changed.notify();
  }

  // The same for a job that writes a file. The window waits for these before it closes.
  template <class... Steps>
  void start_writing(const QString& title, Steps... steps) {
    start(title, std::move(steps)...);
    tasks_.back().writes = true;
  }
  [[nodiscard]] bool writing() const { return std::ranges::any_of(tasks_, &Task::writes); }

  void cancel_all() {
    tasks_.clear();
    step_.clear();
    changed.notify();
  }

  // Of the oldest job, or empty.
  [[nodiscard]] QString title() const {
    return tasks_.empty() ? QString() : step_.isEmpty() ? tasks_.front().title : step_;
  }
  // For a job that knows how far it has come, from 0 to 1. `step` stands for its title.
  void report(const QString& step, double fraction) {
    if (tasks_.empty()) return;
    step_ = step;
    fraction_ = fraction;
    changed.notify();
  }
  [[nodiscard]] std::optional<double> fraction() const {
    return step_.isEmpty() ? std::nullopt : std::optional(fraction_);
  }

  void tell(const QString& text) const { message.notify(Tone::normal, text); }
  void warn(const QString& text) const { message.notify(Tone::warning, text); }
  void fail(const Error& error) const {
    message.notify(Tone::danger, printable_text(error.message));
  }

  // Tells the user if it is a failure, and returns whether all went well.
  bool check(const Status& status) const {
    if (!status) fail(status.error());
    return static_cast<bool>(status);
  }

  Notifier<> changed;
  Notifier<Tone, QString> message;

 private:
  struct Task {
    QString title;
    Job job;
    bool writes = false;
  };
  std::list<Task> tasks_;
  QString step_;
  double fraction_ = 0;
};

}  // namespace vitrine::app
