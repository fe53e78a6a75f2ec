#pragma once

#include <QTimer>
#include <atomic>
#include <functional>
#include <memory>

#include "console/ui/text.hpp"

namespace vitrine::app {

// How far a Job has come through a recording. `changed` is called on the UI thread as it goes on.
class WalkProgress {
 public:
  explicit WalkProgress(std::function<void()> changed) {
    timer_.setInterval(100);
    QObject::connect(&timer_, &QTimer::timeout, &timer_, [this, changed = std::move(changed)] {
      if (done_.use_count() == 1) timer_.stop();
      changed();
    });
  }

  // For diagnosis::Job::progress.
  [[nodiscard]] std::function<void(std::size_t, std::size_t)> begin(std::size_t frames) {
    frames_ = frames;
    done_ = std::make_shared<std::atomic<std::size_t>>(0);
    timer_.start();
    return [count = done_](std::size_t done, std::size_t) { *count = done; };
  }

  // "120 of 600 frames"
  [[nodiscard]] QString text() const {
    return done_ ? count_text(done_->load()) + " of " + count_text(frames_, "frame", "frames")
                 : QString();
  }

 private:
  std::shared_ptr<std::atomic<std::size_t>> done_;  // shared with the Job while that lasts
  std::size_t frames_ = 0;
  QTimer timer_;
};

}  // namespace vitrine::app
