// Runs the Library's loads, and runs one again when a file that it read has changed.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "base/guards.hpp"
#include "base/watch/file_watcher.hpp"

namespace vitrine::assets {

class Loader : detail::Immovable {
 public:
  struct Outcome {
    std::vector<std::string> files;  // that it read, or tried to
    std::function<void()> deliver;   // Runs in Loader::deliver().
  };
  // Runs on any thread, any number of times.
  using Load = std::function<Outcome()>;

  explicit Loader(bool watch) : watch_(watch) {}
  ~Loader();

  // `file` is the one that the load reads first.
  void add(const std::string& file, Load load, bool background);
  void deliver();
  void wait_until_idle();

 private:
  void serve();
  void note_files(std::size_t load, const std::vector<std::string>& files);

  bool watch_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Load> loads_;
  std::deque<std::size_t> waiting_;
  std::vector<std::function<void()>> deliveries_;
  std::atomic<bool> has_deliveries_{false};
  bool busy_ = false;
  bool stopping_ = false;

  // A lock of its own, so that a slow disk does not hold up deliver().
  std::mutex watcher_mutex_;
  watch::FileWatcher watcher_;
  std::map<std::string, std::set<std::size_t>> readers_;

  std::thread thread_;
};

}  // namespace vitrine::assets
