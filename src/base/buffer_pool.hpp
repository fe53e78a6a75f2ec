// Memory for snapshots. Touching fresh memory costs several times more than copying into it, so
// buffers are reused, and large ones ask for huge pages.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <span>

namespace vitrine::detail {

inline constexpr std::size_t buffer_alignment = 64;

// Uninitialised bytes, aligned to 64. `owner` is null if there was no memory.
struct Buffer {
  std::span<std::byte> bytes;
  std::shared_ptr<const void> owner;
};

// For callers that cannot report a lack of memory: it fails as operator new does.
[[nodiscard]] Buffer require_memory(Buffer buffer);

// Thread-safe. A buffer comes back when its last owner lets go, and may outlive the pool. Copies of
// a pool share its buffers.
class BufferPool {
 public:
  BufferPool();

  [[nodiscard]] Buffer acquire(std::size_t size);
  // Gives the system the buffers that have lain unused for at least this long.
  void trim(std::chrono::milliseconds unused_for = {});
  [[nodiscard]] std::size_t idle_bytes() const;

 private:
  struct Shelves;
  std::shared_ptr<Shelves> shelves_;
};

// Cuts the many pieces of one snapshot from a few pooled buffers, which grow as it does.
class BufferArena {
 public:
  explicit BufferArena(BufferPool pool = {}) : pool_(std::move(pool)) {}

  [[nodiscard]] Buffer allocate(std::size_t size);
  // Lets go of the current buffer, so that the next snapshot shares none with the last.
  void restart();

 private:
  BufferPool pool_;
  Buffer rest_;
  std::size_t allocated_ = 0;
};

}  // namespace vitrine::detail
