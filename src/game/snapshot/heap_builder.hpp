#pragma once

#include <vitrine/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "base/assert.hpp"
#include "base/bytes.hpp"
#include "base/out_of_memory.hpp"
#include "game/snapshot/limits.hpp"

namespace vitrine::detail {

// The heap of a column while it is written: growing bytes that are not initialised, and whose
// memory is kept from one block to the next.
class HeapBuilder {
 public:
  [[nodiscard]] bool fits(std::size_t size) const { return size <= max_heap_size - size_; }

  // False if there is no memory for this many more bytes, which out_of_memory() remembers.
  [[nodiscard]] bool reserve(std::size_t size) { return size <= capacity_ - size_ || grow(size); }
  [[nodiscard]] bool out_of_memory() const { return out_of_memory_; }

  // The new bytes start at the offset returned. Pointers into the heap become invalid.
  std::size_t extend(std::size_t size) {
    if (!reserve(size)) throw_out_of_memory();
    size_ += size;
    return size_ - size;
  }

  // An empty range is always {0, 0}, so that equal values have equal records.
  HeapRange append(Bytes bytes) {
    if (bytes.empty()) return {};
    VITRINE_ASSERT(fits(bytes.size()), "a heap's offsets fit 32 bits");
    const std::size_t offset = extend(bytes.size());
    std::memcpy(data() + offset, bytes.data(), bytes.size());
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes.size())};
  }

  void shrink_to(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }
  [[nodiscard]] std::byte* data() { return bytes_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Bytes bytes() const { return {bytes_.get(), size_}; }

 private:
  bool grow(std::size_t extra) {
    const std::size_t capacity = std::max({size_ + extra, 2 * capacity_, std::size_t{256}});
    std::unique_ptr<std::byte[]> larger(new (std::nothrow) std::byte[capacity]);
    out_of_memory_ = out_of_memory_ || !larger;
    if (!larger) return false;
    copy_bytes(larger.get(), bytes());
    bytes_ = std::move(larger);
    capacity_ = capacity;
    return true;
  }

  std::unique_ptr<std::byte[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  bool out_of_memory_ = false;
};

// A value is either in a record, or at an offset in the heap, which moves as it grows.
struct ValuePlace {
  std::byte* record;
  std::size_t offset;

  ValuePlace operator+(std::size_t bytes) const { return {record, offset + bytes}; }
  [[nodiscard]] std::byte* in(HeapBuilder& heap) const {
    return (record != nullptr ? record : heap.data()) + offset;
  }
};

}  // namespace vitrine::detail
