// Keeps work off the UI thread. Whatever grows with the number of entities goes through a Job.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

#include "base/guards.hpp"

class QObject;

namespace vitrine::app {

// One piece of background work at a time: `work(stop)` runs on a pool thread, and then
// `done(result)` on the UI thread. `work` must own what it reads. `done` may use the Job's owner,
// since it is never called once the Job is cancelled or destroyed.
class Job : detail::Immovable {
 public:
  ~Job() { cancel(); }

  // Cancels the work under way, whose result nobody wants any more.
  template <class Work, class Done>
  void start(Work work, Done done) {
    cancel();
    queue(std::move(work), std::move(done));
  }

  // Lets the work under way finish, and replaces any that is waiting. For streams of updates,
  // where cancelling could mean that none ever arrives.
  template <class Work, class Done>
  void queue(Work work, Done done) {
    using Outcome = decltype(work(std::stop_token{}));
    auto outcome = std::make_shared<std::optional<Outcome>>();
    enqueue({[work = std::move(work), outcome](const std::stop_token& stop) mutable {
               outcome->emplace(work(stop));
             },
             [done = std::move(done), outcome]() mutable { done(std::move(**outcome)); }});
  }

  void cancel();
  [[nodiscard]] bool running() const { return stop_.stop_possible(); }

 private:
  struct Step {
    std::function<void(const std::stop_token&)> work;
    std::function<void()> done;
  };

  void enqueue(Step step);
  void finish(const Step& step);

  std::stop_source stop_{std::nostopstate};
  std::optional<Step> waiting_;
};

// From any thread. The call is made from the event loop, unless `context` has gone by then.
void call_later(QObject* context, std::function<void()> call);
// For as long as `context` lives.
void call_every(int milliseconds, QObject* context, std::function<void()> call);

// Lets go of `object` on a pool thread.
void release_in_background(std::shared_ptr<const void> object);

// Shares `object` so that the UI thread never pays for freeing it, which for ten million entities
// takes longer than a frame.
template <class T>
std::shared_ptr<T> freed_in_background(std::shared_ptr<T> object) {
  T* const address = object.get();
  return {address,
          [owner = std::move(object)](T*) mutable { release_in_background(std::move(owner)); }};
}

// Waits for all background work. Call it before the application object goes.
void finish_jobs();

}  // namespace vitrine::app
