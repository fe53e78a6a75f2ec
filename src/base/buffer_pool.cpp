#include "base/buffer_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <mutex>
#include <new>
#include <vector>

#include "base/bytes.hpp"
#include "base/out_of_memory.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace vitrine::detail {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20;
constexpr std::size_t smallest_slab = std::size_t{16} << 10;
constexpr std::size_t largest_slab = std::size_t{8} << 20;

// Sizes come in eight steps to each doubling, so that a buffer suits the next, similar request.
std::size_t size_class(std::size_t size) {
  return round_up_to(std::max<std::size_t>(size, 1),
                     std::max(std::bit_floor(size) / 8, buffer_alignment));
}

#if defined(__linux__)
// Maps more than is asked for, and keeps the part that starts on a huge page.
std::byte* map_huge_pages(std::size_t size) {
  void* mapping = mmap(nullptr, size + huge_page_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = round_up_to(address, huge_page_size) - address;
  std::byte* start = static_cast<std::byte*>(mapping) + lead;
  if (lead != 0) munmap(mapping, lead);
  munmap(start + size, huge_page_size - lead);
  madvise(start, size, MADV_HUGEPAGE);
  return start;
}
#endif

std::byte* allocate_from_system(std::size_t size) {
#if defined(__linux__)
  if (size >= huge_page_size) return map_huge_pages(size);
#endif
  return static_cast<std::byte*>(
      ::operator new(size, std::align_val_t{buffer_alignment}, std::nothrow));
}

void return_to_system(std::byte* memory, [[maybe_unused]] std::size_t size) {
#if defined(__linux__)
  if (size >= huge_page_size) return void(munmap(memory, size));
#endif
  ::operator delete(memory, std::align_val_t{buffer_alignment});
}

}  // namespace

struct BufferPool::Shelves {
  struct Idle {
    std::byte* memory;
    std::chrono::steady_clock::time_point since;
  };

  ~Shelves() {
    for (const auto& [size, shelf] : by_size) {
      for (const Idle& idle : shelf) return_to_system(idle.memory, size);
    }
  }

  std::byte* take(std::size_t size) {
    const std::lock_guard lock(mutex);
    const auto shelf = by_size.find(size);
    if (shelf == by_size.end() || shelf->second.empty()) return nullptr;
    std::byte* memory = shelf->second.back().memory;
    shelf->second.pop_back();
    return memory;
  }

  void put(std::byte* memory, std::size_t size) {
    const std::lock_guard lock(mutex);
    const auto shelve = [&] {
      by_size[size].push_back({memory, std::chrono::steady_clock::now()});
      return true;
    };
    // This runs in destructors, which must not throw when memory has run out.
    if (!unless_out_of_memory(shelve, [] { return false; })) return_to_system(memory, size);
  }

  std::mutex mutex;
  std::map<std::size_t, std::vector<Idle>> by_size;  // each from the oldest to the newest
};

BufferPool::BufferPool() : shelves_(std::make_shared<Shelves>()) {}

Buffer BufferPool::acquire(std::size_t size) {
  if (size > SIZE_MAX / 2) return {};
  const std::size_t capacity = size_class(size);
  std::byte* memory = shelves_->take(capacity);
  if (memory == nullptr) memory = allocate_from_system(capacity);
  if (memory == nullptr) {
    trim();
    memory = allocate_from_system(capacity);
    if (memory == nullptr) return {};
  }
  const auto release = [home = std::weak_ptr(shelves_), capacity](std::byte* released) {
    if (const auto shelves = home.lock()) return shelves->put(released, capacity);
    return_to_system(released, capacity);
  };
  return {{memory, size}, std::shared_ptr<const void>(memory, release)};
}

void BufferPool::trim(std::chrono::milliseconds unused_for) {
  const std::lock_guard lock(shelves_->mutex);
  const auto deadline = std::chrono::steady_clock::now() - unused_for;
  for (auto& [size, shelf] : shelves_->by_size) {
    auto kept = shelf.begin();
    for (; kept != shelf.end() && kept->since <= deadline; ++kept) {
      return_to_system(kept->memory, size);
    }
    shelf.erase(shelf.begin(), kept);
  }
}

std::size_t BufferPool::idle_bytes() const {
  const std::lock_guard lock(shelves_->mutex);
  std::size_t total = 0;
  for (const auto& [size, shelf] : shelves_->by_size) total += size * shelf.size();
  return total;
}

Buffer BufferArena::allocate(std::size_t size) {
  if (size > largest_slab / 2) return pool_.acquire(size);
  const std::size_t padded = round_up_to(size, buffer_alignment);
  if (rest_.owner == nullptr || padded > rest_.bytes.size()) {
    const std::size_t wanted = std::bit_ceil(2 * (allocated_ + padded));
    rest_ = pool_.acquire(std::clamp(wanted, smallest_slab, largest_slab));
    if (rest_.owner == nullptr) return {};
  }
  Buffer piece{rest_.bytes.first(size), rest_.owner};
  rest_.bytes = rest_.bytes.subspan(padded);
  allocated_ = std::min(allocated_ + padded, largest_slab);
  return piece;
}

void BufferArena::restart() {
  rest_ = {};
  allocated_ = 0;
}

Buffer require_memory(Buffer buffer) {
  if (buffer.owner == nullptr) throw_out_of_memory();
  return buffer;
}

}  // namespace vitrine::detail
