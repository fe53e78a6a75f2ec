#include "console/ui/jobs.hpp"

#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>
#include <QTimer>
#include <algorithm>

namespace vitrine::app {
namespace {

// A long sort must not hold back a short look-up, however few the cores.
constexpr int min_job_threads = 4;

QThreadPool& job_pool() {
  auto* pool = qApp->findChild<QThreadPool*>("jobs", Qt::FindDirectChildrenOnly);
  if (!pool) {
    // Not Qt's global pool: painting waits for that one.
    pool = new QThreadPool(qApp);
    pool->setObjectName("jobs");
    pool->setMaxThreadCount(std::max(min_job_threads, QThread::idealThreadCount()));
  }
  return *pool;
}

}  // namespace

void Job::cancel() {
  stop_.request_stop();
  stop_ = std::stop_source(std::nostopstate);
  waiting_.reset();
}

void Job::enqueue(Step step) {
  if (running()) {
    waiting_ = std::move(step);
    return;
  }
  stop_ = std::stop_source();
  job_pool().start(
      [this, step = std::make_shared<Step>(std::move(step)), stop = stop_.get_token()] {
        if (!stop.stop_requested()) step->work(stop);
        step->work = nullptr;
        if (stop.stop_requested()) return;
        call_later(qApp, [this, step, stop] {
          if (!stop.stop_requested()) finish(*step);
        });
      });
}

void Job::finish(const Step& step) {
  stop_ = std::stop_source(std::nostopstate);
  if (auto next = std::exchange(waiting_, std::nullopt)) enqueue(std::move(*next));
  step.done();  // Last, since it may destroy this Job.
}

void call_later(QObject* context, std::function<void()> call) {
  QMetaObject::invokeMethod(context, std::move(call), Qt::QueuedConnection);
}

void call_every(int milliseconds, QObject* context, std::function<void()> call) {
  auto* timer = new QTimer(context);
  QObject::connect(timer, &QTimer::timeout, context, std::move(call));
  timer->start(milliseconds);
}

void release_in_background(std::shared_ptr<const void> object) {
  if (!qApp || QThread::currentThread() != qApp->thread()) return;
  // In a box, so that no copy of the task that stays on this thread can be the last owner.
  auto box = std::make_shared<std::shared_ptr<const void>>(std::move(object));
  job_pool().start([box] { box->reset(); });
}

void finish_jobs() { job_pool().waitForDone(); }

}  // namespace vitrine::app
