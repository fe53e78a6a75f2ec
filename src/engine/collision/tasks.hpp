#pragma once

#include <vitrine/executor.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace vitrine::collision {

// Calls work(i) for each i below `count`, in any order. With no executor, on the calling thread.
template <class F>
void for_each_task(Executor* executor, std::size_t count, F work) {
  if (executor == nullptr || count < 2 || executor->concurrency() < 2) {
    for (std::size_t task = 0; task < count; ++task) work(task);
    return;
  }
  std::atomic<std::size_t> next = 0;
  auto serve = [&] {
    for (std::size_t task = next++; task < count; task = next++) work(task);
  };
  executor->run(
      static_cast<unsigned>(std::min<std::size_t>(executor->concurrency(), count)),
      [](void* context, unsigned) { (*static_cast<decltype(serve)*>(context))(); }, &serve);
}

}  // namespace vitrine::collision
