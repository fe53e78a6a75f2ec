#pragma once

#include "VECSManager.h"

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <vector>

namespace vecs::detail {

// One ForEachView. Its caller holds the store's lock throughout, and lends it to the threads that
// work on the pass: their calls take a second lock instead, and their structural changes wait.
class ParallelPass {
 public:
  ParallelPass(Store& store, std::vector<Window> runs, const SliceBody& body);

  // Returns when every slice is done, whether or not the pool had a thread to spare.
  static void run(Store& store, IThreadPool& pool, const Selection& selection,
                  const SliceBody& body);

  // Whether this thread is working on a pass over `store`.
  static bool includes_this_thread(const Store& store);

 private:
  struct Slice {
    std::size_t run;
    std::size_t first;
    std::size_t end;
  };

  void work();
  void run_slice(const Slice& slice);
  void wait();

  Store* store_;
  const ParallelPass* outer_;
  const SliceBody* body_;
  std::vector<Window> runs_;
  std::vector<Slice> slices_;
  std::atomic<std::size_t> next_{0};

  std::mutex mutex_;
  std::condition_variable finished_;
  std::size_t done_ = 0;
  std::exception_ptr failure_;
};

}  // namespace vecs::detail
