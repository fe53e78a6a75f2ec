// Hands out the memory of one World. Page faults cost more than anything else that growth does, so
// it takes slabs from upstream, asks for huge pages in the large ones, and keeps what is freed for
// the next request of the same size.
#pragma once

#include "base/assert.hpp"
#include "base/guards.hpp"
#include "game/ecs/storage/flat_map.hpp"

#include <cstddef>
#include <memory_resource>
#include <mutex>
#include <vector>

namespace vitrine::detail::inline ecs {

// Thread-safe, for the sake of the command buffers.
class Allocator : Immovable {
 public:
  static constexpr std::size_t line = 64;

  explicit Allocator(std::pmr::memory_resource* upstream);
  ~Allocator();

  // Aligned to a cache line at least.
  [[nodiscard]] std::byte* allocate(std::size_t bytes, std::size_t alignment = line);
  void free(void* block, std::size_t bytes, std::size_t alignment = line);

  template <class T>
  [[nodiscard]] T* allocate_array(std::size_t count) {
    return static_cast<T*>(static_cast<void*>(allocate(count * sizeof(T))));
  }

  // Returns the slabs in which nothing is in use.
  void trim();
  [[nodiscard]] std::size_t reserved_bytes() const { return reserved_; }

 private:
  struct Slab {
    std::byte* memory;
    std::size_t size;
    std::size_t alignment;
    std::size_t handed_out;
    std::size_t used;  // handed_out plus the gaps that alignment left
  };
  struct FreeBlock {
    FreeBlock* next;
  };

  std::byte* carve(std::size_t size, std::size_t alignment);
  void add_slab(std::size_t size, std::size_t alignment);

  std::pmr::memory_resource* upstream_;
  bool own_upstream_;
  std::mutex mutex_;
  std::vector<Slab> slabs_;
  FlatMap<FreeBlock*> free_lists_;
  std::size_t reserved_ = 0;
};

}  // namespace vitrine::detail::inline ecs
